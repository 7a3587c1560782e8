#!/usr/bin/env bash
# kickdrift evaluate, against closed forms.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"


# Plummer's sphere with b = 4 at r = 3, half of it a plugin and half a formula.
printf 'x,y,z,name\n1,2,2,a\n0,0,3,b\n' >points.csv
kickdrift evaluate points.csv --force plummer:gm=1,b=4 --potential='-gm/sqrt(r^2 + b^2); gm=1, b=4' >out.csv
cells_near potential out.csv 1e-15 -2/5 -2/5
cells_near ay out.csv 1e-15 -4/125 0
cells_near hessian_xy out.csv 1e-15 -12/3125 0
cells_near hessian_zz out.csv 1e-15 '2/125 - 24/3125' '2/125 - 54/3125'
cells_near density out.csv 1e-15 '96/(4*pi*3125)' '96/(4*pi*3125)'
cells_near circular_speed out.csv 1e-15 'sqrt(18/125)' 'sqrt(18/125)'
same "$(column name out.csv)" 'a b'
kickdrift evaluate out.csv --force plummer:gm=2,b=4 -o again.csv
same "$(head -n 1 again.csv | grep -o hessian_xy)" hessian_xy

# No potential, a velocity, a time, and a Hessian that is not symmetric.
printf 'x,y,vx,vy\n1,2,3,4\n' >moving.csv
kickdrift evaluate moving.csv --acceleration='t*y - vx, 0' --t0 5 -o out.csv
cells_near ax out.csv 0 7
cells_near hessian_xy out.csv 0 -5
cells_near hessian_yx out.csv 0 0
[[ $(head -n 1 out.csv) != *potential* && $(head -n 1 out.csv) != *density* ]]
kickdrift evaluate out.csv --acceleration='t*y - vx, 0' | cmp - out.csv

# With units a density is one of mass.
printf 'x (km),y (km),z (km)\n0,0,3\n' >km.csv
kickdrift evaluate km.csv --potential='-m/sqrt(r^2 + b^2); m=1e12kg, b=4km' --units m,s -o out.csv
grep -F 'density (kg m-3)' out.csv
near "$(column density out.csv)" '1e12 * 48 / (4 * 3.141592653589793 * 3125) / 1e9'
near "$(column potential out.csv)" '-66.743 / 5000'
kickdrift evaluate km.csv --potential='-m/r; m=1e12kg' -o out.csv
near "$(column circular_speed out.csv)" 'sqrt(66.743 / 3000) / 1000'

# A table of r^2, which the second point is beyond.
printf 'r,potential\n0,0\n1,1\n2,4\n3,9\n4,16\n' >table.csv
kickdrift evaluate - --force grid:file=table.csv -o out.csv <<<$'x,y,z\n1,2,2\n9,0,0'
same "$(column status out.csv)" 'ok outside'

refuses 2 'needs a --force' evaluate points.csv
refuses 2 'first-order' evaluate points.csv --force lorenz
