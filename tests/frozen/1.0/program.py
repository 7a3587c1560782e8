"""A user's program for release 1.0. What it printed then is in program.txt."""

import copy
import pickle

import numpy as np

import kickdrift as kd


def show(label, *values):
    print(label, *(np.asarray(value).tolist() for value in values))


def refusal(action):
    try:
        action()
    except (ValueError, MemoryError, kd.Cancelled) as error:
        return next(
            kind.__name__ for kind in (ValueError, MemoryError, kd.Cancelled) if isinstance(error, kind)
        )
    return "accepted"


def harmonic(x, v, t):
    return -x - 0.5 * v + t


x, v = kd.generate("cloud", 5, seed=3, first_index=2)
show("generate", x[0], v[4], kd.generate("disc", 1)[0])
show("catalogue", kd.backends()[0], "kepler" in kd.force_names(), kd.library_version().split(".")[0])
verlet = kd.methods()["verlet"]
show("method", verlet.name, "leapfrog" in verlet.aliases, verlet.order, verlet.evaluations, verlet.symplectic)

kepler = kd.force("kepler", gm=[1, 1.5, 1, 2, 1])
gm = kepler.parameters["gm"]
show("force", kepler.name, kepler.path.name, kepler.values["gm"], gm.name, gm.dimension, gm.default)
show("changed force", pickle.loads(pickle.dumps(kepler.with_values(gm=3))).values["gm"])

for precision in (None, "float32", "compensated", "float64"):
    end = kd.integrate(
        x, v, forces=kepler, dt=0.01, steps=50, precision=precision, backend="scalar", threads=1
    )
    show("end", end.precision, end.digest, end.x.dtype.name, end.t, end.steps, end.body_steps, end.method)
    show("how", end.backend, end.threads_used, end.x.flags.writeable, end.v[0])
show("narrow", kd.integrate(x.astype("f4"), v.astype("f4"), dt=1, steps=1).precision)

for ending in ({"steps": 5, "every": 2}, {"until": 0.55, "every": 2}, {"at": [0.05, 0.3], "until": 0.4}):
    end = kd.integrate(x, v, forces="spring", dt=0.1, method="symplectic-euler", **ending)
    show("frames", end.digest, end.trajectory.t, end.trajectory.x[:, 0, 0], end.trajectory.v.shape)

fractions = []
end = kd.integrate(
    x,
    v,
    forces=[kepler],
    dt=[0.01, 0.02, 0.01, 0.03, 0.01],
    t0=1,
    until=4,
    track=["rmin", "rmax", "zmax", "energy"],
    stop_beyond=1.55,
    stop_within=0.9,
    progress=fractions.append,
)
end = pickle.loads(pickle.dumps(end))
show("watched", end.digest, end.status, end.body_t, end.dt, end.rmin, end.rmax, end.zmax, fractions[-1])
show("energy", end.energy.round(10), (end.energy_drift < 0.01).all(), end.steps)

end = kd.integrate(x, v, forces="spring", dt=0.5, until=3, tolerance=1e-5, max_halvings=10)
show("tolerance", end.digest, end.dt, (end.error < 1e-5).all())
show("walls", kd.integrate(x, v, dt=0.1, steps=40, box=(-2, 2), boundary="reflect").digest)
show("box", kd.integrate(x, v, dt=0.1, steps=40, box=[(-2, 2), (-3, 3), (-2, 4)]).digest)
rates = kd.integrate([[1.0, 2.0]], forces="decay", method="rk4", dt=0.1, steps=4, every=2)
show("first order", rates.x.round(12), refusal(lambda: rates.v), refusal(lambda: rates.trajectory.v))
driven = kd.callback_force(harmonic, reads_time=True, reads_velocity=True)
show("callback", kd.integrate(x, v, forces=driven, method="rk4", dt=0.1, steps=3).x[0].round(12))

system = kd.System(x, v, forces="spring", dt=0.1)
positions = system.x
system.step(3)
system.v[0] *= 0.5
system.set_force_values(0, omega=2)
system.add_force(kd.force("kepler", gm=0.1))
system.set_threads(2)
system.track("rmax")
system.stop_beyond(50)
system.stop_within(1e-6)
system.step_to(0.75)
show("system", len(system), system.dimension, system.digest, system.t, positions[0], system.rmax)
show("evaluated", system.acceleration[0], system.rate[0], system.potential_energy.round(12))
show("kind", system.is_first_order, system.conserves_energy, [force.name for force in system.forces])
saved, twin = system.save(), copy.deepcopy(system)
show("sample", system.sample(1.0).digest, system.record(4, every=2).t, system.record_at([1.5, 2]).x[1, 0])
system.restore(saved)
show("restored", isinstance(saved, bytes), system.digest == twin.digest == twin.copy().digest)
system.method, system.backend, system.dt, system.t = "symplectic-euler", "scalar", -0.05, 7
system.x, system.status = x, ["ok", "escaped", "ok", "ok", "ok"]
system.check_range()
system.step()
show("assigned", system.digest, system.status, system.force_backends)
system.cancel()
show("cancelled", refusal(system.step))

walled = kd.System(x, v, dt=0.1)
walled.set_walls(-2, 2, "reflect", axis=0)
walled.step(30)
halved = kd.System(x, v, forces="spring", dt=0.5)
halved.set_tolerance(1e-3, max_halvings=8)
halved.step(2)
pair = kd.System(x[:2], v[:2], forces=kd.force("gravity", gm=[1, 0.5]), dt=0.1)
show("settings", walled.digest, halved.digest, round(pair.source_energy, 12))

for kernel in (kd.symplectic_euler, kd.kick_drift):
    kernel(x, v, -x, 0.1)
kd.kick(v, -x, [0.1] * 5)
show("kernels", x[0], v[0])

show("untracked", refusal(lambda: rates.rmin), refusal(lambda: walled.error), refusal(lambda: end.trajectory))
show("refused", refusal(lambda: kd.force("none")), refusal(lambda: kd.integrate(x, v, dt=0.1)))
show("too large", refusal(lambda: kd.integrate(x, v, dt=0.1, steps=10**15, every=1)))
show("types", issubclass(kd.CompileError, ValueError), isinstance(end, kd.Result), callable(kd.compile_force))
