// The state of a path, and the parts of the steps in path-tracer.wgsl.
import package::geometry::kind::hit::Intersection;
import package::math::constants::{FAR, PI};
import package::math::ray::Ray;
import package::query::camera::device_camera::camera;
import package::render::film::{EDGE_PLANE, EXTRA_PLANE, film};
import package::render::modes::STRATEGIES as STRATEGY;
import package::shading::photon_map::gather::{gatherCaustic, photonShare};
import package::render::shadow_catcher::intersectShadowCatcher;
import package::shading::bsdf::{BsdfSample, LOBE_DIFFUSE, LOBE_REFRACTION, ROUGH_ALPHA, lobeProbabilities};
import package::shading::color::{clampRadiance, luminance, maxChannel};
import package::shading::lights::environment::environmentPdf;
import package::shading::lights::light_bvh::emitterPdf;
import package::shading::lights::lights::{intersectLight, lightAt, lightPmf, lights};
import package::shading::medium::{
  AIR, MediumSample, freePath, hasFog, sampleDistance, scatteringOf, singleScatteringAlbedo,
};
import package::shading::tracked_medium::TrackedMedium;
import package::shading::vertex::{
  VERTEX_MEDIUM, VERTEX_SHADOW_CATCHER, VERTEX_SURFACE, Vertex, mediumVertex, spawnRay, surfaceVertex,
};
import super::batch::{FilmSample, addGuide, batch, finiteOrBlack, planeSlot};
import super::direct_light::{
  DIRECT_DIMENSIONS, DirectLight, DirectWeight, EMITTERS, ENVIRONMENT_MAP, addDirectLight, exitFactor, hasPhotons,
  lightMisWeight, startDirectLight, techniquesAt,
};
import super::lattice::sample2D;
import super::primary::{
  backgroundRadiance, catchShadow, headlight, isInsideWall, shadowCatcherVertex, skyOnShadowCatcher,
};
import super::sobol::firstDimension;

const BSDF_DIMENSION: u32 = DIRECT_DIMENSIONS + 1;
const LOBE_AND_ROULETTE_DIMENSION: u32 = DIRECT_DIMENSIONS + 2;
const MEDIUM_DIMENSION: u32 = DIRECT_DIMENSIONS + 3;
const PHOTON_DIMENSION: u32 = DIRECT_DIMENSIONS + 4;
const VERTEX_DIMENSIONS: u32 = DIRECT_DIMENSIONS + 5;

// Path regularisation (Kaplanyan and Dachsbacher 2013): after a rough bounce, mirrors are at least this rough, which
// turns fireflies into soft caustics.
const REGULARISED_ALPHA: f32 = 0.2;
// Past the first diffuse surface, light samples below this share of their path's likely radiance play Russian roulette.
const SHADOW_ROULETTE_SHARE: f32 = 0.1;
// Passing through glass is not a bounce, but a path must end.
const MAX_REFRACTIONS: u32 = 24;
// After this many bounces even a path among pure white walls may end, with a probability of one in 25 each time.
const LONG_PATH: u32 = 12;
// Total internal reflection can trap a pixel's every path, and a GPU would wait for that one pixel. So after this many
// vertices in glass a path ends with a probability of one in five each time.
const LONG_IN_GLASS: u32 = 16;

struct Path {
  ray: Ray,
  tolerance: f32,
  hasRay: bool,
  radiance: FilmSample,
  directWeight: DirectWeight,

  throughput: vec3f,
  // The pdf of the ray's direction, or 0 where light samples could not have found it.
  bsdfPdf: f32,
  // Of the last vertex.
  normal: vec3f,
  medium: TrackedMedium,
  vertices: u32,
  bounces: u32,
  hasRoughBounce: bool,
  // Shadow rays pass straight through glass, so the path must not count the same light again behind it.
  isBehindGlass: bool,
  // Whether photons lit its last vertex that was not glass or a mirror, and whether it has met one of those since.
  // They have then brought the light that lies ahead.
  hasGathered: bool,
  isInCaustic: bool,
  // Its length so far, until the denoiser's guide is written; then -1.
  guideDepth: f32,
  // About how bright the guide makes it look.
  guideLuminance: f32,

  slot: u32,
  // An edge sample ends once it has its clean radiance and its guide.
  isEdgeSample: bool,
}

// Where a path's ray ends, and the radiance that is emitted there.
struct Interaction {
  vertex: Vertex,
  t: f32,
  emitted: vec3f,
}

// Whether the first light's sample at the path's vertex is too exact to need the denoiser.
fn hasCleanLight(path: Path) -> bool {
  return path.vertices == 0u && lights.hasHardShadows != 0u && !hasFog() && camera.lensRadius == 0.0;
}

// Tells the denoiser what a path sees, unless that has been done.
fn writeGuide(path: ptr<function, Path>, albedo: vec3f, normal: vec3f) {
  if ((*path).guideDepth >= 0.0) {
    addGuide((*path).slot, albedo, normal, (*path).guideDepth);
    (*path).guideDepth = -1.0;
    // Any direction will do, so long as the faces of a box differ.
    (*path).guideLuminance = luminance(albedo) * (0.3 + dot(normal, vec3f(0.05, 0.12, 0.02)));
    if ((*path).isEdgeSample) {
      film[planeSlot(EDGE_PLANE, (*path).slot)] += vec4f(finiteOrBlack(albedo), 1.0);
    }
  }
}

// The guide skips mirrors and glass, so that the denoiser keeps what is seen in them sharp.
fn extendGuide(path: ptr<function, Path>, end: Interaction, medium: MediumSample, mediumAlbedo: vec3f) {
  let bsdf = end.vertex.bsdf;
  let isSurface = end.vertex.kind == VERTEX_SURFACE;
  let isCatcher = end.vertex.kind == VERTEX_SHADOW_CATCHER;
  (*path).guideDepth += select(0.0, end.t, end.t < FAR);
  let showsImage = isSurface && bsdf.alpha < ROUGH_ALPHA && lobeProbabilities(bsdf).x < 0.3 && (*path).vertices < 6u;
  if (medium.scatters || !(showsImage || (isCatcher && hasCleanLight(*path)))) {
    let noisyEmission = select(vec3f(0.0), min(end.emitted, vec3f(4.0)), (*path).vertices > 0u || hasFog() || isCatcher);
    let albedo = select(vec3f(0.0), bsdf.diffuse + bsdf.reflection + bsdf.refraction, isSurface) + noisyEmission;
    writeGuide(path, (*path).throughput * mix(0.5 * mediumAlbedo, albedo, medium.passProbability), end.vertex.normal);
  }
}

// The surface, shadow catcher or background at the end of the path's ray, unless the medium scatters it first.
fn sampleInteraction(path: ptr<function, Path>, hit: Intersection) -> Interaction {
  let ray = (*path).ray;
  let surface = hit.surface;
  let isPrimary = (*path).vertices == 0u;
  firstDimension = (*path).vertices * VERTEX_DIMENSIONS + 1u;
  var end = Interaction(Vertex(), hit.t, vec3f(0.0));
  if (hit.t < FAR) {
    if (isPrimary && isInsideWall(surface, hit.t)) {
      (*path).radiance.clean = headlight(surface, ray);
      return end;
    }
    end.vertex = surfaceVertex(surface, ray);
    let boost = select(1.0, surface.material.emissionBoost, (*path).hasRoughBounce);
    end.emitted = select(vec3f(0.0), boost * surface.material.emission, surface.entering);
  } else {
    // Light samples of an environment map do not see the shadow catcher, so later rays must not either.
    end.t = select(FAR, intersectShadowCatcher(ray), isPrimary || lights.environmentCells.x == 0u);
    if (end.t < FAR) {
      end.vertex = shadowCatcherVertex(ray, min(end.t, 1e15), FAR);
    }
    if (isPrimary && batch.isCutOut != 0u) {
      (*path).radiance.coverage = 0.0;
    } else {
      end.emitted = backgroundRadiance(ray, isPrimary);
    }
  }

  var medium = MediumSample(hit.t, false, vec3f(1.0), 1.0);
  if ((hasFog() || surface.mediumBefore != AIR) && (*path).radiance.coverage > 0.0) {
    medium = sampleDistance(surface.mediumBefore, ray, hit.t, sample2D(MEDIUM_DIMENSION).x);
    (*path).throughput *= medium.weight;
  }
  if ((*path).guideDepth >= 0.0) {
    extendGuide(path, end, medium, singleScatteringAlbedo(surface.mediumBefore));
  }
  if (medium.scatters) {
    return Interaction(mediumVertex(surface.mediumBefore, ray, medium.t), medium.t, vec3f(0.0));
  }
  return Interaction(end.vertex, hit.t, end.emitted);
}

// Indirect light is clamped, since no filter could hide its fireflies.
fn addNoisy(path: ptr<function, Path>, radiance: vec3f, isClamped: bool) {
  (*path).radiance.noisy += clampRadiance((*path).throughput * radiance, select(FAR, batch.maxIndirect, isClamped));
}

// The MIS weight of light that a BSDF sample has found.
fn bsdfMisWeight(path: Path, lightPdf: f32, technique: u32) -> f32 {
  if (lightPdf > 0.0 && (path.isBehindGlass || (path.isInCaustic && hasPhotons(technique)))) {
    return 0.0;
  }
  return select(1.0 - lightMisWeight(lightPdf, path.bsdfPdf), 1.0, lightPdf == 0.0 || path.bsdfPdf == 0.0);
}

// The pdf with which a light sample would have found the emitter or the environment that the path's ray hit.
fn lightPdfOf(path: Path, hit: Intersection) -> f32 {
  if (path.bsdfPdf == 0.0 && !path.isBehindGlass) {
    return 0.0;
  }
  if (hit.t == FAR) {
    return environmentPdf(path.ray.direction);
  }
  return emitterPdf(path.ray, path.normal, hit.surface);
}

// Adds the light of the ray's end, and of the analytic lights on the way there, which camera rays do not see.
fn addEmission(path: ptr<function, Path>, hit: Intersection, end: Interaction) {
  let ray = (*path).ray;
  let emitted = select(end.emitted, vec3f(0.0), end.vertex.kind == VERTEX_SHADOW_CATCHER);
  if ((*path).vertices == 0u && !hasFog() && hit.surface.mediumBefore == AIR) {
    (*path).radiance.clean += emitted;
  } else if (maxChannel(emitted) > 0.0) {
    let technique = lights.alwaysSampled + select(EMITTERS, ENVIRONMENT_MAP, hit.t == FAR);
    addNoisy(path, emitted * bsdfMisWeight(*path, lightPdfOf(*path, hit), technique), (*path).bounces > 1u && (*path).hasRoughBounce);
  }
  var passed = vec3f(0.0);
  for (var index = 0u; index < lights.count && (*path).vertices > 0u; index++) {
    let light = lightAt(index);
    let found = intersectLight(light, Ray(ray.origin, 0.0, ray.direction, end.t));
    if (found.w > 0.0 && ((*path).bounces > 0u || light.visible != 0u)) {
      passed += found.rgb * bsdfMisWeight(*path, found.w * lightPmf(index, ray.origin), min(index, lights.alwaysSampled));
    }
  }
  addNoisy(path, passed, (*path).vertices > 1u);
}

fn startNextEvent(path: ptr<function, Path>, at: Interaction) -> DirectLight {
  var vertex = at.vertex;
  let isCatcher = vertex.kind == VERTEX_SHADOW_CATCHER;
  let showsShadows = isCatcher || ((*path).vertices == 0u && maxChannel(vertex.bsdf.diffuse) > 0.0);
  vertex.bsdf.alpha = max(vertex.bsdf.alpha, select(0.0, REGULARISED_ALPHA, (*path).hasRoughBounce));
  (*path).throughput *= select(vec3f(1.0), at.emitted, isCatcher);
  (*path).directWeight = DirectWeight((*path).throughput, (*path).bounces > 0u, false);
  var direct = startDirectLight(vertex, true, true);
  direct.hasCleanPart = hasCleanLight(*path);
  if ((*path).isEdgeSample && !isCatcher) {
    direct.techniques = select(0u, techniquesAt(vertex, false), direct.hasCleanPart);
  }
  direct.isInCaustic = vertex.isSpecular && (*path).hasGathered;
  if (lights.photonTechniques != 0u && vertex.kind != VERTEX_MEDIUM && !vertex.isSpecular) {
    direct.caustic = gatherCaustic(vertex.position, vertex.normal, !(*path).hasRoughBounce, sample2D(PHOTON_DIMENSION));
  }
  direct.ambient = skyOnShadowCatcher();
  let likely = luminance((*path).radiance.clean + (*path).radiance.noisy) + 0.3 * luminance(direct.ambient);
  direct.threshold = select(SHADOW_ROULETTE_SHARE * likely / max(maxChannel((*path).throughput), 1e-6), 0.0, showsShadows);
  return direct;
}

fn endOnShadowCatcher(path: ptr<function, Path>, direct: ptr<function, DirectLight>) {
  let caught = catchShadow((*path).radiance, direct, (*path).throughput);
  (*path).radiance = caught.radiance;
  (*path).directWeight = caught.weight;
  // This albedo puts the ground's light between that of diffuse and of polished things, whose edges share its pixels.
  writeGuide(path, 1.5 * caught.albedo, (*direct).vertex.normal);
}

// Adds the light that photons focus on a vertex. It has no direction, so a rough reflection counts as diffuse.
fn addCaustic(path: ptr<function, Path>, direct: ptr<function, DirectLight>) {
  let vertex = (*direct).vertex;
  let albedo = vertex.bsdf.diffuse + vertex.bsdf.reflection * f32(vertex.bsdf.alpha >= ROUGH_ALPHA);
  let radiance = (*direct).caustic.surplus * albedo * exitFactor(vertex) / PI;
  let clean = select(vec3f(0.0), radiance, (*direct).hasCleanPart);
  if (!(*path).directWeight.isCutOut) {
    addDirectLight(&(*path).radiance, (*path).directWeight, mat2x3f(clean, radiance - clean));
  }
}

fn extendPath(path: ptr<function, Path>, vertex: Vertex, scattered: BsdfSample) {
  let isDiffuse = scattered.lobe == LOBE_DIFFUSE;
  let refracts = scattered.lobe == LOBE_REFRACTION;
  // A guide that followed now one lobe and now another would be as noisy as the light, so only the likeliest has one.
  let probabilities = lobeProbabilities(vertex.bsdf);
  if ((*path).guideDepth >= 0.0 && (isDiffuse || refracts != (probabilities.z > probabilities.y))) {
    writeGuide(path, vec3f(0.0), vec3f(0.0));
    film[planeSlot(EXTRA_PLANE, (*path).slot)].w += 1.0;
  }
  (*path).ray = spawnRay(vertex, scattered.wi, refracts);
  (*path).tolerance = vertex.tolerance;
  if (refracts) {
    (*path).medium = vertex.behind;
  }
  if (vertex.kind == VERTEX_MEDIUM && vertex.medium != AIR && vertex.medium == (*path).medium.body) {
    // The next vertex's sample says where it will scatter again, so the ray need not look for the surface beyond that.
    let u = sample2D(VERTEX_DIMENSIONS + MEDIUM_DIMENSION).x;
    (*path).ray.far = 1.001 * freePath(scatteringOf(vertex.medium), u);
  }
  (*path).bsdfPdf = scattered.pdf;
  (*path).normal = vertex.normal;
  (*path).hasRoughBounce = (*path).hasRoughBounce || isDiffuse || (!refracts && vertex.bsdf.alpha >= ROUGH_ALPHA);
  (*path).isBehindGlass = refracts && (*path).hasRoughBounce && batch.strategy != STRATEGY_MATERIALS;
  (*path).isInCaustic = (*path).hasGathered && vertex.isSpecular && !isDiffuse;
  let gathers = vertex.kind == VERTEX_SURFACE && !vertex.isSpecular && (isDiffuse || vertex.bsdf.alpha >= ROUGH_ALPHA);
  (*path).hasGathered = (gathers && lights.photonTechniques != 0u && photonShare(vertex.position) > 0.5) || (*path).isInCaustic;
  // A smooth pane reflects again and again inside itself, which must not use up the path's bounces.
  (*path).bounces += u32(!(refracts || (vertex.bsdf.eta > 1.0 && (*path).bounces > 0u && !isDiffuse)));
  (*path).vertices++;
}

// Returns whether the path survives (Arvo and Kirk 1990). Its first bounce nearly always does.
// A walk inside a body is long by nature, so only its throughput ends it.
fn russianRoulette(path: ptr<function, Path>, isInBody: bool, u: f32) -> bool {
  let bounces = (*path).bounces;
  let most = select(select(1.0, 0.96, bounces > LONG_PATH && !isInBody), 0.8, (*path).vertices > bounces + LONG_IN_GLASS);
  let survival = min(maxChannel((*path).throughput) * select(1e3, 1.5, bounces > 1u), most);
  (*path).throughput /= max(survival, 1e-12);
  return u < survival && (*path).vertices <= batch.bounces + MAX_REFRACTIONS;
}
