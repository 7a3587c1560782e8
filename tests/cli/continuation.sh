#!/usr/bin/env bash
# Our output is a true input: it keeps its time, units, stops and doubts, and the user's columns alone.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

formats=(csv ecsv ${HAVE_HDF5:+h5})
adaptive=(--method adaptive)
fixed=(--method rk4 --dt 0.001 --precision float64)

# scipy's DOP853 has the driven oscillator at 0.9665754 at t = 20.
printf 'x,vx\n1,0\n' >one.csv
driven=(--force 'duffing:delta=0.3,gamma=0.5,omega=1.2')
for format in "${formats[@]}"; do
    for method in "${adaptive[*]}" "${fixed[*]}" "${fixed[*]} --samples 3"; do
        read -ra flags <<<"$method"
        kickdrift run one.csv "${driven[@]}" "${flags[@]}" --until 10 -o "half.$format"
        kickdrift run "half.$format" "${driven[@]}" "${fixed[@]}" --until 20 -o end.csv
        cells_near x end.csv 1e-6 0.9665754
    done
done
kickdrift run half.csv "${driven[@]}" "${adaptive[@]}" --t0 0 --until 20 -o end.csv
cells_near x end.csv 1e-3 0.695
kickdrift run half.csv "${driven[@]}" --method rk4 --dt -0.001 --precision float64 --at 5,0 -o back.csv
same "$(column t back.csv)" '5 0'
cells_near x <(sed 2d back.csv) 1e-8 1
exits 0 'already at t = 10' kickdrift run half.csv --dt 1 --until 10

# The first body falls from 1 to 0.5 by t = 1/√8 + π/√32, and the second goes round a circle.
printf 'name,x,y,vx,vy,t,status,energy\nfaller,1,0,0,0,300,confirmed,7\ncircler,1,0,0,1,40,ok,8\n' >two.csv
for format in "${formats[@]}"; do
    kickdrift run two.csv --force kepler "${adaptive[@]}" --until 2 --stop-within 0.5 --estimate-error \
        --track rmin,rmax,eccentricity,pericenters,energy,lyapunov --elements -o "half.$format"
    for method in "${adaptive[*]}" "${fixed[*]}" "${fixed[*]} --checkpoint c"; do
        read -ra flags <<<"$method"
        kickdrift run "half.$format" --force kepler "${flags[@]}" --until 3 -o end.csv
        same "$(head -n 1 end.csv | sed s/steps,//)" \
            x,y,vx,vy,t,a,e,inc,node,peri,mean_anomaly,status,name,input_t,input_status,input_energy
        same "$(column status end.csv) $(column input_t end.csv) $(column input_status end.csv)" \
            'collided ok 300 40 confirmed ok'
        cells_near t end.csv 1e-7 '1 / sqrt(8) + pi / sqrt(32)' 3
        cells_near x end.csv 1e-7 0.5 'cos(3)'
    done
    kickdrift resume c -o - | cmp - end.csv
done

# again TEXT [FLAG]...: free flight to t = 5.
again() {
    printf '%b' "$1" >in.csv
    kickdrift run in.csv --dt 1 --until 5 -o - "${@:2}" | tr '\n' ' '
}
same "$(again 'x,vx,t,status\n0,1,2,encounter\n0,1,1,escaped+outside\n0,1,2,unconverged\nnan,1,0,nonfinite\n0,1,,\n' |
    sed 's/nan,[^ ]*,/nan,/')" \
    'x,vx,t,status 3,1,5,encounter 0,1,1,escaped+outside 3,1,5,unconverged nan,nonfinite 3,1,5,ok '
same "$(again 'x,vx,t,status\n0,1,2,unresolved\n0,1,4,waiting\n0,1,1,stopped\n')" \
    'x,vx,t,status 3,1,5,unresolved 1,1,5,ok 0,1,1,stopped '
same "$(again 'x,vx,t,status\n0,1,7,collided\n' --dt -1)" 'x,vx,t,status 0,1,7,collided '
same "$(again 'body_index,t,x,vx\n0,1,0,1\n0,3,0,1\n')" 'x,vx,t,status,body_index 4,1,5,ok,0 2,1,5,ok,0 '
# After pandas and a spreadsheet,
same "$(again ';x;vx;speed;t;rmin;status;m\r\n0;0,0;1,0;1;2,0;9;ok;0,5\r\n')" 'x,vx,t,status,index,speed,m 3,1,5,ok,0,1,0.5 '
# and from a release that wrote no t, with the user's own.
same "$(again 'x,vx,status,t,steps,input_t\n0,1,ok,2,3,4\n')" 'x,vx,t,status,input_input_t,steps,input_t 5,1,5,ok,2,3,4 '
same "$(again 'x,vx,snapshot\n0,1,7\n' --at 5)" 'snapshot,body_index,x,vx,t,status,input_snapshot 0,0,5,1,5,ok,7 '
# What may be the user's is kept, but never passes for a new result.
same "$(again 'x,vx,a,e,energy,status\n0,1,2,3,4,ok\n')" 'x,vx,t,status,a,e,input_energy 5,1,5,ok,2,3,4 '
same "$(again 'x,vx,t,status\n0,1,300,OK\n')" 'x,vx,t,status,input_t,input_status 5,1,5,ok,300,OK '
# Statuses that the user has typed.
same "$(again 'x,vx,t,status\n0,1,2,ok\n0,1,2,OK\n0,1,1," Escaped "\n')" 'x,vx,t,status 3,1,5,ok 3,1,5,ok 0,1,1,escaped '
printf 'x,vx,t,status\n0,1,2,ok\n0,1,2,odd\n' >in.csv
refuses 2 'a status that is none of ours' run in.csv --dt 1 --until 5
for text in 'status,t,vx,x\nok,2,1,0\n' 'x,vx,t,m,status\n0,1,2,3,ok\n'; do
    printf '%b' "$text" >in.csv
    refuses 2 'may or may not be its time; give the start as --t0' run in.csv --dt 1 --until 5
    kickdrift run in.csv --dt 1 --until 5 --t0 @t -o end.csv
    same "$(column x end.csv)" 3
done

# A body that hit a source still says which, and sources that go on need no clocks of their own.
printf 'name,gm,radius,x,y,vx,vy\nrock,0,0,1,0,0,0\nSun,1,0.5,0,0,0,0\n' >hit.csv
for format in "${formats[@]}"; do
    kickdrift run hit.csv --force gravity "${adaptive[@]}" --stop-within @radius --until 2 -o "half.$format"
    kickdrift run "half.$format" --force gravity "${fixed[@]}" --stop-within @radius --until 3 -o end.csv
    same "$(column hit end.csv)/$(column status end.csv)" 'Sun /collided ok'
done
kickdrift run hit.csv --force gravity:gm=1 --until 0.1 --track closest:Sun,closest:rock,rmin -o half.csv
same "$(kickdrift run half.csv --dt 1 --steps 1 -o - | sed -n 1p)" x,y,vx,vy,t,status,name,gm,radius

# The run stays in the output's units, whatever the force declares; or converts its time to those that are given.
printf 'x (kpc),y (kpc),z (kpc),vx (km/s),vy (km/s),vz (km/s),t (K)\n8,0,0,10,220,7,5800\n' >star.csv
galaxy=(--force mwpotential2014 "${adaptive[@]}")
kickdrift run star.csv "${galaxy[@]}" --units kpc,Myr --until 100 -o whole.csv
for format in "${formats[@]}"; do
    for units in kpc,km/s pc,Gyr kpc,Myr; do
        kickdrift run star.csv "${galaxy[@]}" --units $units --until 40Myr -o "half.$format"
        kickdrift run "half.$format" "${galaxy[@]}" --units kpc,Myr --until 100 -o end.csv
        near "$(column x end.csv)" "$(column x whole.csv)" 1e-7
    done
    kickdrift run "half.$format" "${galaxy[@]}" --until 100 --section y=0 --events events.csv -o end.csv
    near "$(column x end.csv)" "$(column x whole.csv)" 1e-7
    same "$(head -n 1 end.csv)" "$(head -n 1 whole.csv)"
    same "$(column input_t end.csv) $(cut -d, -f 1-3 <(head -n 1 events.csv))" '5800 body_index,t (Myr),x (kpc)'
done
