/** The part of a shader that is the same for all systems. web/wasm/exports/wgsl.c prints the rest. */

export const WORKGROUP = 128;

const LOOP = `
struct Body { x: vec3f, v: vec3f }
struct Job { dt: f32, count: u32, steps: u32, frame: u32 } // the first step's in the path, or 0 for no path
@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> rows: array<f32>;
@group(0) @binding(2) var<storage, read_write> bodies: array<Body>;
@group(0) @binding(3) var<storage, read_write> path: array<Body>;
var<private> x: vec3f;
var<private> v: vec3f;
var<private> a: vec3f;

@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
  _ = rows[0]; // or a law that reads none would lose the binding
  if id.x >= job.count { return; }
  x = bodies[id.x].x;
  v = bodies[id.x].v;
  for (var step = 0u; step < job.steps; step++) {
    take_step(step);
    if job.frame > 0 { path[(job.frame + step) * job.count + id.x] = Body(x, v); }
  }
  bodies[id.x] = Body(x, v);
}
`;

/** WGSL's own sines and their inverses need only be right to three or four digits, and it lacks some functions. */
const SERIES = `
const PI = 3.141592653589793;

// Outside its domain a function of WGSL's may give any number, as log(-2) gives log(2) on some devices.
fn or_nan(value: f32, is_defined: bool) -> f32 {
  return bitcast<f32>(bitcast<u32>(value) | select(0x7fc00000u, 0, is_defined));
}

// sin(a + shift * PI), with PI in a short part and the rest
fn sine(a: f32, shift: f32) -> f32 {
  let turns = round(a / PI + shift);
  let r = fma(shift - turns, PI - 3.140625, fma(shift - turns, 3.140625, a));
  var sum = 1f;
  for (var n = 12f; n > 0; n -= 2) { sum = 1 - sum * (r * r) / (n * (n + 1)); }
  return sum * r * (1 - 2 * abs(turns % 2));
}

fn kdk_atan2(a: f32, b: f32) -> f32 {
  if b == 0 { return sign(a) * (PI / 2); }
  if a == 0 { return select(0, PI, b < 0); }
  let rough = atan2(a, b);
  let s = sine(rough, 0);
  let c = sine(rough, 0.5);
  return rough + (a * c - b * s) / (b * c + a * s);
}

fn kdk_expm1(a: f32) -> f32 {
  var sum = 1f;
  for (var n = 9f; n > 1; n -= 1) { sum = 1 + sum * a / n; }
  return select(exp(a) - 1, sum * a, abs(a) < 0.5);
}

fn kdk_log1p(a: f32) -> f32 {
  let t = a / (2 + a);
  var sum = 0f;
  for (var n = 13f; n > 0; n -= 2) { sum = 2 / n + sum * (t * t); }
  return select(or_nan(log(1 + a), a >= -1), sum * t, a > -0.5 && a < 1);
}

fn kdk_erf(a: f32) -> f32 {
  if abs(a) > 4 { return sign(a); }
  var sum = 1f;
  for (var n = 91f; n > 1; n -= 2) { sum = 1 + sum * (2 * a * a) / n; }
  return 2 / sqrt(PI) * exp(-a * a) * a * sum;
}

fn kdk_pow(a: f32, b: f32) -> f32 {
  if a == 0 && b >= 0 { return f32(b == 0); }
  return or_nan(pow(abs(a), b) * select(1, 1 - 2 * abs(b % 2), a < 0), a >= 0 || b == floor(b));
}

fn kdk_select(mask: u32, a: f32, b: f32) -> f32 { return select(b, a, (mask & 1) == 1); }
fn kdk_fma(a: f32, b: f32, c: f32) -> f32 { return fma(a, b, c); }
fn kdk_min(a: f32, b: f32) -> f32 { return min(a, b); }
fn kdk_max(a: f32, b: f32) -> f32 { return max(a, b); }
`;

const OF_ONE_OPERAND = {
  abs: "abs(a)",
  acos: "kdk_atan2(sqrt((1 - a) * (1 + a)), a)",
  asin: "kdk_atan2(a, sqrt((1 - a) * (1 + a)))",
  atan: "kdk_atan2(clamp(a, -1e9, 1e9), 1)",
  binade: "bitcast<f32>(bitcast<u32>(a) & 0x7f800000)",
  cbrt: "sign(a) * kdk_pow(abs(a), 1.0 / 3)",
  cos: "sine(a, 0.5)",
  cosh: "cosh(a)",
  exp: "exp(a)",
  exponent: "f32((bitcast<u32>(a) >> 23) & 255) - 127",
  floor: "floor(a)",
  inline_log: "kdk_log(a)",
  inline_log1p: "kdk_log1p(a)",
  log: "select(or_nan(log(a), a >= 0), kdk_log1p(a - 1), a > 0.5 && a < 2)",
  reduce_angle: "a",
  sin: "sine(a, 0)",
  sinh: "(kdk_expm1(a) - kdk_expm1(-a)) / 2",
  sqrt: "sqrt(a)",
  tanh: "select(sign(a), kdk_sinh(a) / cosh(a), abs(a) < 10)",
};

export const PRELUDE = [
  LOOP,
  SERIES,
  ...Object.entries(OF_ONE_OPERAND).map(([name, value]) => `fn kdk_${name}(a: f32) -> f32 { return ${value}; }\n`),
].join("");
