// One quick look along a camera ray, for previews and real-time frames. It follows mirrors and glass without chance,
// so only the light of the sky, of panels and of glowing surfaces is noisy.

const FOLLOWS_PATHS: bool = false;
const MOST_LEGS: u32 = 9;
const FAINTEST_LEG: f32 = 0.015;
// The sky counts as hidden by things within this share of the picture's height.
const OCCLUSION_RANGE: f32 = 0.22;
// The share of the sky's light that is assumed to arrive where no ray checks.
const USUAL_OPENNESS: f32 = 0.6;

// What a leg shows: the main subject, a faint reflection, or the source of bounced light.
const SUBJECT: u32 = 0;
const REFLECTION: u32 = 1;
const BOUNCE: u32 = 2;

struct Leg {
  ray: Ray,
  // Zero for no leg.
  weight: vec3f,
  tolerance: f32,
  role: u32,
}

struct Glance {
  sharp: vec3f,
  coverage: f32,
  soft: vec3f,
  shade: f32,
  tint: vec3f,
  // Of the first surface; FAR and 0 for a miss.
  t: f32,
  id: u32,
  // Of the surface that guides the filter.
  normal: vec3f,
  depth: f32,
}

fn lightShare(lightDensity: f32, lobeDensity: f32) -> f32 {
  return 1.0;
}

fn isLeg(leg: Leg) -> bool {
  return brightest(leg.weight) > 0.0;
}

fn addSeen(seen: ptr<function, Glance>, role: u32, light: vec3f) {
  if (role == BOUNCE) {
    (*seen).soft += light;
  } else {
    (*seen).sharp += light;
  }
}

// The share of a reflection that is traced as a mirror's. The rest shows a blurred environment.
fn polish(lobes: Lobes) -> f32 {
  return 1.0 - smoothstep(0.01, 0.2, lobes.alpha);
}

fn blurredReflection(vertex: Vertex) -> vec3f {
  let mirrored = reflect(-vertex.toEye, vertex.normal);
  var radiance = ambientRadiance(mirrored);
  if (vertex.lobes.alpha < 0.3) {
    radiance = mix(environmentRadiance(mirrored), radiance, sqrt(vertex.lobes.alpha / 0.3));
  }
  return vertex.lobes.reflection * (1.0 - polish(vertex.lobes)) * radiance;
}

// Adds the light that a surface scatters, but for what later legs will find.
fn shadeSurface(seen: ptr<function, Glance>, leg: Leg, vertex: Vertex, lighting: Lighting) {
  let diffuse = leg.weight * vertex.lobes.diffuse;
  let glossy = leg.weight * blurredReflection(vertex);
  let ambient = ambientRadiance(vertex.normal);
  addSeen(seen, leg.role, leg.weight * lighting.steady);
  if (leg.role != SUBJECT) {
    addSeen(seen, leg.role, (diffuse * ambient + glossy) * select(USUAL_OPENNESS, 0.25, leg.role == BOUNCE));
    return;
  }
  (*seen).tint += diffuse * (ambient + 0.01) + glossy;
  (*seen).soft += leg.weight * lighting.noisy;
  if (vertex.skyReach > 0.0) {
    // What hides the sky is taken to be of the same colour, and lit.
    let bounced = 0.04 + 0.45 * vertex.lobes.diffuse;
    (*seen).soft += (diffuse * ambient + glossy) * mix(bounced, vec3f(1.0), lighting.openness);
  } else {
    (*seen).soft += USUAL_OPENNESS * glossy;
  }
}

// With `lively`, shadows are soft and a ray finds bounced light. Both need many frames to be clean.
fn glance(cameraRay: Ray, lively: bool) -> Glance {
  var seen = Glance(vec3f(0.0), 1.0, vec3f(0.0), 0.0, vec3f(0.0), FAR, 0u, vec3f(0.0), 0.0);
  var leg = Leg(cameraRay, vec3f(1.0), 0.0, SUBJECT);
  var waiting = Leg();
  var isGuided = false;
  for (var count = 0u; isLeg(leg); count++) {
    let ray = leg.ray;
    let isFirst = count == 0u;
    var hit = Hit();
    hit.t = FAR;
    if (count < MOST_LEGS) {
      hit = traceNearest(ray, leg.tolerance);
    }
    let isMiss = hit.t == FAR;
    let ground = select(FAR, groundDistance(ray), isFirst && isMiss);
    var surface = Surface();
    var vertex = groundVertex(ray, min(ground, 1e15));
    if (!isMiss) {
      surface = surfaceAt(ray, hit);
      vertex = surfaceVertex(surface, ray);
      leg.weight *= throughMedium(surface.mediumBefore, hit.t);
    }
    if (isFirst && !isMiss) {
      seen.t = hit.t;
      seen.id = surface.id;
      if (isInsideWall(surface, hit.t)) {
        seen.sharp = insideWall(surface, ray);
        break;
      }
    }
    let lobes = vertex.lobes;
    let refracts = brightest(lobes.refraction) > 0.0;
    let isMirror = !refracts && polish(lobes) * brightest(lobes.reflection) > brightest(lobes.diffuse);
    let bounces = lively && leg.role == SUBJECT && !refracts && !isMirror;
    if (leg.role == SUBJECT && !isGuided && min(hit.t, ground) < FAR) {
      seen.normal = vertex.normal;
      seen.depth += min(hit.t, ground);
      isGuided = !isMirror && brightest(lobes.refraction) <= brightest(lobes.diffuse);
    }
    if (!isMiss && leg.role == SUBJECT && !bounces) {
      vertex.skyReach = OCCLUSION_RANGE * stage.pictureSize.y * footprint(seen.depth);
    }

    // Fog is lit at one point of the first leg, and then the surface or the ground is.
    let isCutOut = isFirst && isMiss && stage.cutOut != 0u;
    let clear = select(throughFog(ray.origin, ray.direction, hit.t), 1.0, isCutOut || leg.role == BOUNCE);
    let haze = leg.weight * (1.0 - clear);
    let hazeLight = haze * stage.fogColor * ambientRadiance(normalize(ray.direction + vec3f(0.0, 1.5, 0.0)));
    addSeen(&seen, leg.role, hazeLight);
    leg.weight *= clear;
    var lighting = Lighting();
    let lastStop = select(1u, 2u, min(hit.t, ground) < FAR);
    for (var stop = select(1u, 0u, isFirst && clear < 1.0); stop < lastStop; stop++) {
      var lit = vertex;
      if (stop == 0u) {
        lit = fogVertex(ray, min(fogDistance(ray, mix(1.0, clear, random2(5u).x)), hit.t));
      }
      lighting = illuminate(lit, lively, leg.role == SUBJECT);
      if (stop == 0u) {
        seen.soft += haze * (lighting.steady + lighting.noisy);
        seen.tint += haze * 0.2;
      }
    }

    var next = Leg();
    if (isMiss) {
      let shade = select(0.0, groundShade(lighting), ground < FAR);
      if (isCutOut) {
        seen.coverage = 0.0;
        seen.shade = shade;
      } else if (ground < FAR) {
        let light = leg.weight * backdrop(ray);
        seen.tint += light;
        seen.soft += light * (1.0 - shade);
      } else if (isFirst) {
        seen.sharp += leg.weight * backdrop(ray);
      } else {
        // An image may hold a sun, which a lamp has already brought.
        let radiance = environmentRadiance(ray.direction);
        addSeen(&seen, leg.role, leg.weight * select(radiance, min(radiance, 4.0 * ambientRadiance(ray.direction)), leg.role == BOUNCE));
      }
    } else {
      if (leg.role != BOUNCE && surface.entering) {
        seen.sharp += leg.weight * surface.material.emission;
      }
      shadeSurface(&seen, leg, vertex, lighting);
      if (refracts) {
        let bent = normalize(refract(ray.direction, surface.normal, lobes.eta) - 1e-4 * surface.normal);
        let inside = surface.position - surface.tolerance * surface.normal;
        next = Leg(Ray(inside, 0.0, bent, FAR), leg.weight * lobes.refraction, surface.tolerance, leg.role);
      } else if (bounces) {
        let away = cosineDirection(surface.normal, random2(OCCLUSION_DIMENSION));
        next = Leg(Ray(vertex.position, 0.0, away, FAR), leg.weight * lobes.diffuse, surface.tolerance, BOUNCE);
      }
      let mirrored = Ray(vertex.position, 0.0, reflect(ray.direction, surface.normal), FAR);
      let role = select(max(leg.role, REFLECTION), leg.role, isMirror);
      let reflection = Leg(mirrored, leg.weight * lobes.reflection * polish(lobes), surface.tolerance, role);
      let isWorthTracing = brightest(reflection.weight) > FAINTEST_LEG && leg.role != BOUNCE;
      if (isWorthTracing && !isLeg(next)) {
        next = reflection;
      } else if (isWorthTracing && !isLeg(waiting)) {
        waiting = reflection;
      } else if (isLeg(reflection)) {
        addSeen(&seen, leg.role, USUAL_OPENNESS * reflection.weight * environmentRadiance(mirrored.direction));
      }
    }
    leg = next;
    if (!isLeg(leg)) {
      leg = waiting;
      waiting = Leg();
    }
  }
  return seen;
}

fn addGlance(slot: u32, seen: Glance) {
  addLight(slot, seen.sharp, seen.soft, seen.coverage, seen.shade);
  addGuide(slot, seen.tint, seen.normal, seen.depth);
}

fn lensPoint() -> vec2f {
  if (stage.lensRadius == 0.0) {
    return vec2f(0.0);
  }
  let u = random2(6u);
  return sqrt(u.x) * onCircle(u.y);
}
