#!/usr/bin/env bash
# CSV as people save it gives the clean file's bits, or a message that names the cause.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

convert() {
    printf '%b' "$1" >in.csv
    kickdrift run in.csv --dt 1 --steps 0 --precision float64 -o - 2>summary.txt || cat summary.txt
}
clean() {
    same "$(convert "$1")" $'x,y,vx,vy,status\n1.5,-2,1250,0.125,ok\n3,4,5,6,ok'
}
rejects() {
    printf '%b' "$1" >in.csv
    refuses 1 "$2" run in.csv --dt 1 --steps 0
}

clean 'x,y,vx,vy\n1.5,-2,1250,0.125\n3,4,5,6\n'
clean '\xef\xbb\xbfx,y,vx,vy\r\n1.5,-2,1250,0.125\r\n3,4,5,6'
clean 'x,y,vx,vy\r1.5,-2,1250,0.125\r3,4,5,6\r'
clean 'sep=;\nx;y;vx;vy\n1,5;-2;1,25E+03;0,125\n;;;\n3;4;5;6\n'
clean 'x\ty\tvx\tvy\n1,5\t-2\t1250\t0,125\n3\t4\t5\t6\n'
clean 'x\t\ty\t\tvx\tvy\n1.5\t\t-2\t\t1250\t0.125\n3\t\t4\t\t5\t6\n'
clean '   x     y    vx    vy\n  1.5   -2  1.25D+03  0.125  # a "note\n    3    4     5     6\n'
clean '# made by "numpy\n# x y vx vy\n# x is in kpc\n1.5 -2 1250 .125\n# 5" later\n3 4 5 +6\n'
clean 'x;y;vx;vy\n1,5;-2;1250;0.125\n3;4;5;6\n'
clean '#\tx\ty\tvx\tvy\n1.5\t-2\t1250\t0.125\n3\t4\t5\t6\n'
clean 'Orbits in the x y plane\n\n"VY","Vx","X","y"\n"0.125",1250,1.5,-2\n\n6,5,3,4\n'
clean 'Run 7,,,\nx, y, vx, vy,\n1.5, -2, 1250, 0.125,\n3, 4, 5, 6,\n'
clean 'x\ty\tvx\tvy\t\t\n1.5\t-2\t1250\t0.125\t\t\n3\t4\t5\t6\t\t\n'
clean 'x,y,vx,vy\n +1.5 ,−2,1.25d3,125e−3\n3,4,5,6\n'
clean 'x,y,vx,vy\n"1,5",-2,1250,"0,125"\n3,4,5,6\n'

# Numbers round as the C library's do, which awk uses: random ones, and ties between two doubles.
LC_ALL=C awk 'BEGIN {
    print "x,vx\n9007199254740993,4503599627370497.5\n4503599627370496.501,9999999999999999999"
    srand(6)
    for (i = 0; i < 20000; i++)
        printf "%." i % 20 "e,%." i % 29 "f\n", (rand() - 0.5) * 10 ^ (i % 47 - 23), rand() * 10 ^ (i % 13 - 3)
}' >numbers.csv
kickdrift run numbers.csv --dt 1 --steps 0 --precision float64 -o read.csv
LC_ALL=C awk -F, 'NR > 1 { printf "%.17g,%.17g,ok\n", $1, $2 }' numbers.csv | cmp - <(tail -n +2 read.csv)

same "$(convert 'x,vx\n1e-400,5e-324\n')" $'x,vx,status\n0,4.9406564584124654e-324,ok'
for cell in +-1 --1 0x10 1e 1d; do rejects "x,vx\n1,$cell\n" 'is not a number'; done

# A time has the fewest digits that keep its bits, and an exponent only if it is huge or tiny.
for time in 0.1 0.30000000000000004 100000 2451545.5 0.0001 1e-05 1e+16; do
    kickdrift run --generate disc:n=1 --t0 $time --dt 1 --steps 0 --every 1 -o times.csv
    same "$(column t times.csv)" $time
done

# Other columns pass through.
same "$(convert ',x,vx,id,name\n0,1,2,4295806720123456789," M\xe9, ""a""\n# b"\n1,3,4,007,\n')" \
    $'x,vx,status,index,id,name\n1,2,ok,0,4295806720123456789," M\xe9, ""a""\n# b"\n3,4,ok,1,007,'
same "$(convert 'x;vx;m;note\n1;2;0,5;1,2\n3;4;7;a\n')" $'x,vx,status,m,note\n1,2,ok,0.5,"1,2"\n3,4,ok,7,a'
same "$(convert 'name,x,vx\n"#1",1,2\n')" $'x,vx,status,name\n1,2,ok,#1'

# A name may have line breaks, and a title a stray quote.
same "$(convert 'x,vx,"mass\n\n# (kg)"\n1,2,3\n')" $'x,vx,status,"mass\n\n# (kg)"\n1,2,ok,3'
same "$(convert '"a\r\nb";x;"c\r\n1;2";vx\r\n7;1;8;2\r\n')" $'x,vx,status,"a\r\nb","c\r\n1;2"\n1,2,ok,7,8'
clean '"Run 7\nof 9"\nx,y,vx,vy\n1.5,-2,1250,0.125\n3,4,5,6\n'
clean '"Run 7\nx,y,vx,vy\n1.5,-2,1250,0.125\n3,4,5,6\n'
rejects 'x,vx,"name\n1,2,a\n' 'line 1: a quote is never closed'

rejects '' 'no header'
rejects '1,2\n3,4\n' 'no header with a column x'
rejects 'x,vx\n' 'no bodies'
rejects 'x,y,vx\n1,2,3\n' 'line 1: the header has no column vy'
rejects 'x,z,vx,vz\n1,2,3,4\n' 'no column y'
rejects 'x\n1\n' 'no column vx'
rejects 'x,vx,X\n1,2,3\n' 'columns 1 and 3 are both named x'
rejects 'x,vx\n1,2\n\n3,abc\n' "in.csv, line 4, column 2 \(vx\): 'abc' is not a number"
rejects 'x,vx\nfar,fast\n1,2\n' "line 2, column 1 \(x\): 'far'"
for cell in '' ' ' nan -inf 1e999; do rejects "x,vx\n1,$cell\n" 'line 2, column 2 \(vx\): .*missing or not finite'; done
printf 'x,vx\n1,1e39\n' >in.csv
refuses 1 'too large for float32.*float64' run in.csv --dt 1 --steps 0 --precision float32
rejects 'x,vx\n1\n' 'line 2: .*column 2 \(vx\) is missing'
rejects 'x,vx\n1,5,2,5\n' 'line 2: more cells.*semicolons'
rejects 'x;vx\n1,5;2\n1.234;2\n' 'comma on line 2 and one with a point on line 3'
rejects 'x\tvx\n1,234\t2\n' 'decimals or thousands'
rejects 'x,vx,name\n1,2,"open\n3,4,b\n' 'line 2: a quote is never closed'
rejects 'x,vx,name\n1,2,"a\n3,4,"b\n' 'line 2, column 3: a stray quote'
rejects 'x,vx\n1,2\n#DIV/0!,2\n3,4\n' "line 3: the first cell holds a spreadsheet's error"
rejects 'x;vx\n#N/A;2\n3;4\n' "line 2: the first cell holds a spreadsheet's error"
rejects 'x vx\n1 2\n#WERT! 2\n' "line 3: the first cell holds a spreadsheet's error"
for rows in 'Total:,5,6' 'Mean,5,6\nStDev,7,8' 'Halo Total,5,6\nc,1,1\nd,1,1\ne,1,1\nf,1,1\ng,1,1' 'SUM (2 stars),5,6\n,,'; do
    rejects "name,x,vx\na,1,2\nb,3,4\n$rows\n" 'line 4, column 1 \(name\): .*labelled as a total'
done
for text in 'n,x,vx\na,1,2\nb,3,4\nSumme,4,6' 'k,n,x,vx\ns,a,1,2\ns,b,3,4\ns,TOTAL,4,6' 'n,x,vx\na,1,2\nb,3,4\n,4,6' \
    'x,vx\n1.2345,2\n3,-4\n5,0.5\n9.234,-1.5'; do
    rejects "$text\n" 'line [45].*the sum of those above'
done
same "$(convert 'x,vx\n0,0\n1,2\n2,4\n3,6\n' | tail -n 1)" 3,6,ok
same "$(convert 'x,vx,status,n\n1,2,ok,a\n3,4,ok,b\n4,6,ok,Total\n' | tail -n 1)" 4,6,ok,Total
same "$(convert 'x,vx,by\n1,2,mean\n3,4,median\n' | tail -n 1)" 3,4,ok,median
same "$(convert 'name,x,vx,by\na,1,2,mode\nSumatra,3,4,mean\n' | tail -n 1)" 3,4,ok,Sumatra,mean
rejects 'name,x,vx\n#1,1,2\nb,3,4\n' 'line 2: this could be a comment'
rejects '\xff\xfex\x00,\x00' 'UTF-16'
rejects "x,vx\n1,$(printf '%070000d' 1)\n" 'line 2: longer than the limit of 65536 bytes'
rejects "x,vx$(printf ',c%d' {1..1100})\n1\n" 'past the limit of 1024'
rejects "x0$(printf ',x%d' {1..64})\n1\n" 'past the limit of 64'

# An endless input is refused as soon as it passes a limit.
refuses 1 'no header' run - --dt 1 --steps 0 < <(yes)
refuses 1 'still open after 65536 bytes' run - --dt 1 --steps 0 < <(printf 'x,vx\n1,"' && yes)
