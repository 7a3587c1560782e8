"""A user's program for release 1.2. What it printed then is in program.txt."""

import pickle
import warnings

import numpy as np

import kickdrift as kd

warnings.simplefilter("ignore", kd.KickdriftWarning)


def show(label, *values):
    print(label, *(np.asarray(value).tolist() for value in values))


x, v = kd.generate("cloud", 3, seed=3)
sphere = kd.from_potential("-gm / sqrt(r^2 + b^2)", gm=1, b=0.3)
field = kd.evaluate(sphere, x)
show(
    "evaluated",
    field.potential,
    field.acceleration[0],
    field.hessian[0, 0],
    field.density,
    field.circular_speed,
)

end = kd.integrate(x, v, forces=sphere, until=2, derivatives="state,b", stop_when="x*y = 0.2")
show("derivatives", end.digest, end.derivatives, end.jacobian[0, 0], end.time_jacobian[0], end.dx_db)
end = kd.integrate(x, v, forces="spring", until=9, method="taylor")
show("series", end.digest, end.method, end.steps)

x, v = kd.generate("plummer", 200)
system = kd.System(x, v, forces=kd.force("tree-gravity", gm=1 / 200, softening=0.1), dt=0.05)
system.step(5)
show("tree", system.digest, system.source_energy)

x, v = np.zeros((2, 2, 3, 2))
x[:, 1:, 0], v[:, 1:, 1] = [[1, -1.05], [1, 2]], [[1, 0.97], [1, 0.7]]
planets = {"forces": kd.force("gravity", gm=[1, 1e-3, 2e-3]), "until": 3, "stop_within": [0, 0.06, 0.06]}
end = pickle.loads(pickle.dumps(kd.integrate(x, v, **planets, samples=3)))
show("systems", end.digest, end.status, end.hit, end.body_t, end.trajectory.x.shape)
end = kd.integrate(x, v, **planets, merge=True)
show("merged", end.digest, end.gm, end.radius)
