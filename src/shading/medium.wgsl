// Participating media (pbrt-v4, chapters 11 and 14). A medium is AIR, which holds the scene's fog, or the pool address
// of a transmissive body's material, which is homogeneous and scatters equally in all directions.
import package::material::stored_material::loadStoredMaterial;
import package::math::constants::PI;
import package::math::ray::Ray;
import super::medium::HeightFog;
import super::sampling::{basisAround, onCircle};

const AIR: u32 = 0;
// Rays end after this many of the fog's falloffs, so that a level one has a finite optical depth.
const FOG_RANGE: f32 = 1e4;

// It has its full density up to its height, and thins exponentially above. Heights here are in falloffs above that.
var<uniform> fog: HeightFog;

struct MediumSample {
  t: f32,
  scatters: bool,
  // The transmittance over the pdf.
  weight: vec3f,
  // The probability of reaching the segment's end.
  passProbability: f32,
}

fn transmittance(medium: u32, ray: Ray, t: f32) -> vec3f {
  if (medium == AIR) {
    return vec3f(fogTransmittance(ray, t));
  }
  return bodyTransmittance(medium, t);
}

fn freePath(scattering: f32, u: f32) -> f32 {
  return -log(max(u, 1e-20)) / max(scattering, 1e-30);
}

// Where a ray first scatters before `t`, if it does.
fn sampleDistance(medium: u32, ray: Ray, t: f32, u: f32) -> MediumSample {
  if (medium != AIR) {
    let scattering = scatteringOf(medium);
    let free = min(freePath(scattering, u), t);
    let scatters = scattering > 0.0 && free < t;
    let end = select(t, free, scatters);
    return MediumSample(end, scatters, unabsorbed(medium, end), exp(-min(scattering * t, 80.0)));
  }
  let left = fogTransmittance(ray, t);
  if (u <= left) {
    return MediumSample(t, false, vec3f(1.0), left);
  }
  return MediumSample(min(invertFogTransmittance(ray, u), t), true, vec3f(1.0), left);
}

// Henyey and Greenstein's phase function (1941), which is also the pdf of `samplePhase`.
fn phase(medium: u32, wo: vec3f, wi: vec3f) -> f32 {
  let g = select(0.0, fog.anisotropy, medium == AIR);
  let denominator = 1.0 + g * g + 2.0 * g * dot(wo, wi);
  return (1.0 - g * g) / (4.0 * PI * denominator * sqrt(denominator));
}

fn samplePhase(medium: u32, wo: vec3f, u: vec2f) -> vec3f {
  let g = select(fog.anisotropy, 1e-2, abs(fog.anisotropy) < 1e-2);
  let root = (1.0 - g * g) / (1.0 - g + 2.0 * g * u.x);
  let cosTheta = select(2.0 * u.x - 1.0, clamp((1.0 + g * g - root * root) / (2.0 * g), -1.0, 1.0), medium == AIR);
  return basisAround(-wo) * vec3f(sqrt(1.0 - cosTheta * cosTheta) * onCircle(u.y), cosTheta);
}

fn mediumIor(medium: u32) -> f32 {
  if (medium == AIR) {
    return 1.0;
  }
  return loadStoredMaterial(medium).ior;
}

fn scatteringOf(medium: u32) -> f32 {
  if (medium == AIR) {
    return 0.0;
  }
  return loadStoredMaterial(medium).scattering;
}

fn singleScatteringAlbedo(medium: u32) -> vec3f {
  if (medium == AIR) {
    return fog.albedo;
  }
  return loadStoredMaterial(medium).albedo;
}

// What absorption alone leaves, in a body.
fn unabsorbed(medium: u32, t: f32) -> vec3f {
  let body = loadStoredMaterial(medium);
  return pow(max(body.color, vec3f(1e-4)), vec3f(min(body.absorption * t, 1e4)));
}

// About the colour of what a body of this thickness scatters back.
fn bodyColor(medium: u32, t: f32) -> vec3f {
  let body = loadStoredMaterial(medium);
  let byScattering = mix(body.albedo, body.color, saturate(body.scattering * t / 8.0));
  return select(byScattering, unabsorbed(medium, min(t, 4.0 / body.scattering)), body.absorption > 0.0);
}

// The Beer-Lambert law. It is 1 in air, for callers that take the fog along a whole ray at once.
fn bodyTransmittance(medium: u32, t: f32) -> vec3f {
  if (medium == AIR) {
    return vec3f(1.0);
  }
  return unabsorbed(medium, t) * exp(-min(scatteringOf(medium) * t, 80.0));
}

fn hasFog() -> bool {
  return fog.density > 0.0;
}

// The mass of a vertical column from a height up.
fn fogAbove(height: f32) -> f32 {
  return exp(-max(height, 0.0)) - min(height, 0.0);
}

fn fogTransmittance(ray: Ray, t: f32) -> f32 {
  if (!hasFog()) {
    return 1.0;
  }
  let start = (ray.origin.y - fog.height) / fog.falloff;
  let run = min(t / fog.falloff, FOG_RANGE);
  let climb = ray.direction.y * run;
  var mean = exp(-max(start + 0.5 * climb, 0.0));
  if (abs(climb) > 1e-2) {
    mean = (fogAbove(start) - fogAbove(start + climb)) / climb;
  }
  return exp(-fog.density * fog.falloff * run * mean);
}

// The distance at which the transmittance falls to `u`, which must be a value that the ray reaches.
fn invertFogTransmittance(ray: Ray, u: f32) -> f32 {
  let start = (ray.origin.y - fog.height) / fog.falloff;
  let mass = -log(max(u, 1e-20)) / (fog.density * fog.falloff);
  var run = mass * exp(clamp(start, 0.0, 60.0));
  if (abs(ray.direction.y * run) > 1e-2) {
    let left = max(fogAbove(start) - mass * ray.direction.y, 1e-20);
    run = (select(-log(left), 1.0 - left, left > 1.0) - start) / ray.direction.y;
  }
  return clamp(run, 0.0, FOG_RANGE) * fog.falloff;
}
