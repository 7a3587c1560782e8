#!/usr/bin/env bash
# h5py and MDAnalysis read what we write, and we read what they write.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

[[ -n ${HAVE_HDF5:-} ]] || skip "built without HDF5"
python=${PYTHON:-python3}
"$python" -c 'import importlib.util as u; assert u.find_spec("h5py") and u.find_spec("MDAnalysis")' 2>/dev/null ||
    skip "$python lacks h5py or MDAnalysis"

printf 'x,y,z,vx,vy,vz,id,h,name\n1,2,3,1,0,0,4295806720123456789,0.5,a\n4,5,6,0,1,0,2,0.25,b\n' >in.csv
kickdrift run in.csv --force uniform:az=0 --dt 0.5 --steps 4 --every 2 --box 0:16 -o forward.h5
kickdrift run in.csv --dt -0.5 --steps 4 --every 2 --precision float64 -o backward.h5
kickdrift run in.csv --dt @h --steps 4 --every 2 -o each.h5
"$python" "$root/tests/cli/h5md_readers.py"

same "$(kickdrift run foreign.h5 --dt 1 --steps 1 -o -)" \
    $'x,y,vx,vy,t,status,mass,name\n5,6,1,1,1,ok,0.5,ab\n7,8,1,1,1,ok,2,cde'
refuses 1 'not H5MD' run other.h5 --dt 1 --steps 1
refuses 1 'newer format' run newer.h5 --dt 1 --steps 1
