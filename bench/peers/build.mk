EXTRA_DIST += \
    bench/peers/expert_loop.c \
    bench/peers/accuracy.py \
    bench/peers/actions.py \
    bench/peers/assist_worker.py bench/peers/million.py bench/peers/with_assist.py \
    bench/peers/chart.py \
    bench/peers/compare.py \
    bench/peers/derivatives.py \
    bench/peers/dop853.py \
    bench/peers/ensembles.py \
    bench/peers/expert_loop.py \
    bench/peers/expert_numba.py \
    bench/peers/formulas.py \
    bench/peers/gravity.py \
    bench/peers/gridded_loop.c \
    bench/peers/match.py \
    bench/peers/models.py \
    bench/peers/orbits.py \
    bench/peers/planets.py \
    bench/peers/report.py \
    bench/peers/sections.py \
    bench/peers/streams.py \
    bench/peers/taylor.py \
    bench/peers/trees.py \
    bench/peers/with_gala.py \
    bench/peers/with_galpy.py \
    bench/peers/with_heyoka.py \
    bench/peers/with_jax.py \
    bench/peers/with_mathematicskit.py \
    bench/peers/with_numba.py \
    bench/peers/with_pyarrow.py \
    bench/peers/with_rebound.py \
    bench/peers/mypy.ini \
    bench/peers/requirements.txt \
    bench/peers/run
