// The BSDF has three lobes: Lambert, and GGX reflection and refraction (Walter et al. 2007). Unlike the paper's, their
// albedos depend only on `wo`, and sum to at most 1. So no material gains energy, and the Whitted integrator can follow
// each lobe without noise. As in pbrt, `wo` points towards the eye and `wi` towards the light.
import package::geometry::kind::hit::Surface;
import package::material::material::{MIRROR, Material};
import package::math::constants::PI;
import super::color::maxChannel;
import super::medium::mediumIor;
import super::sampling::{basisAround, onCircle, sampleCosineHemisphere};

const MIN_ALPHA: f32 = 5e-4;
// A reflection this wide shows no image, and is treated as diffuse light is.
const ROUGH_ALPHA: f32 = 0.03;

const LOBE_DIFFUSE: u32 = 0;
const LOBE_REFLECTION: u32 = 1;
const LOBE_REFRACTION: u32 = 2;

struct Bsdf {
  diffuse: vec3f,
  // GGX width of the reflection: roughness squared.
  alpha: f32,
  reflection: vec3f,
  // The index of refraction on this side over that on the other.
  eta: f32,
  refraction: vec3f,
  refractionAlpha: f32,
}

// For each lobe that a light sample can meet: f times the cosine, and the pdf with which `sampleBsdf` gives `wi` by it.
struct BsdfValue {
  diffuse: vec3f,
  diffusePdf: f32,
  reflection: vec3f,
  reflectionPdf: f32,
}

struct BsdfSample {
  wi: vec3f,
  // 0 for a refraction, which no light sample competes with.
  pdf: f32,
  // f times the cosine, over the pdf.
  weight: vec3f,
  lobe: u32,
}

fn fresnelDielectric(cosThetaI: f32, eta: f32) -> f32 {
  let cos2ThetaT = 1.0 - eta * eta * (1.0 - cosThetaI * cosThetaI);
  if (cos2ThetaT <= 0.0) {
    return 1.0;
  }
  let cosThetaT = sqrt(cos2ThetaT);
  let s = (eta * cosThetaI - cosThetaT) / (eta * cosThetaI + cosThetaT);
  let p = (cosThetaI - eta * cosThetaT) / (cosThetaI + eta * cosThetaT);
  return 0.5 * (s * s + p * p);
}

// A body without absorption takes half of its colour where light enters and half where it leaves.
fn refractionTint(material: Material) -> vec3f {
  return select(sqrt(material.color), vec3f(1.0), material.absorption > 0.0);
}

// A partly transmissive body is only cloudy from outside, or light would be trapped in it.
fn transmissionAt(surface: Surface) -> f32 {
  let transmission = surface.material.transmission * (1.0 - surface.material.metalness);
  return select(transmission, 1.0, !surface.entering && transmission > 0.0);
}

// Glass and mirrors, which pass photons on.
fn isSpecular(material: Material) -> bool {
  return material.transmission > 0.0 || (material.metalness >= f32(MIRROR_METALNESS) / 100.0 && material.roughness <= f32(MIRROR_ROUGHNESS) / 100.0);
}

fn lambertBsdf(albedo: vec3f) -> Bsdf {
  return Bsdf(albedo, 1.0, vec3f(0.0), 1.0, vec3f(0.0), 0.0);
}

fn bsdfAt(surface: Surface, wo: vec3f) -> Bsdf {
  let material = surface.material;
  let cosTheta = clamp(dot(surface.normal, wo), 1e-4, 1.0);
  let glass = transmissionAt(surface);
  let metal = min(material.metalness, 1.0 - glass);
  let plastic = 1.0 - metal - glass;

  // Schlick's Fresnel (1994), which roughness keeps from reaching white.
  let away = 1.0 - cosTheta;
  let schlick = away * away * away * away * away;
  let r0 = (material.ior - 1.0) / (material.ior + 1.0);
  let coat = material.specular * mix(r0 * r0, max(1.0 - material.roughness, r0 * r0), schlick);
  let conductor = mix(material.color, max(material.color, vec3f(1.0 - material.roughness)), schlick);
  let alpha = max(material.roughness * material.roughness, MIN_ALPHA);
  // Rough GGX loses the light that scatters between its microfacets. Most of that comes back as Lambert.
  let diffuse = plastic * (1.0 - coat) * material.color + metal * 0.45 * alpha * sqrt(alpha) * conductor * conductor;
  var bsdf = Bsdf(diffuse, alpha, plastic * coat + metal * conductor, 1.0, vec3f(0.0), material.roughness * material.roughness);
  if (glass > 0.0) {
    let around = mediumIor(select(surface.medium, surface.mediumBefore, surface.entering));
    bsdf.eta = select(material.ior / around, around / material.ior, surface.entering);
    // Light may reflect many times inside a body, and a rough lobe would lose some each time.
    bsdf.alpha = select(MIN_ALPHA, alpha, surface.entering);
    // Some microfacets of a rough surface let light out at any angle.
    let fresnel = min(fresnelDielectric(cosTheta, bsdf.eta), 1.0 - 0.6 * smoothstep(0.1, 0.5, material.roughness));
    bsdf.reflection += glass * fresnel;
    bsdf.refraction = glass * (1.0 - fresnel) * refractionTint(material);
  }
  return bsdf;
}

// Diffuse, reflection, refraction. Faint reflections get more than their albedo, because they can show something bright.
fn lobeProbabilities(bsdf: Bsdf) -> vec3f {
  let albedo = maxChannel(bsdf.reflection);
  let reflection = mix(sqrt(albedo) * 0.5, albedo, max(bsdf.alpha, albedo));
  let weights = vec3f(maxChannel(bsdf.diffuse), reflection, maxChannel(bsdf.refraction));
  return weights / max(weights.x + weights.y + weights.z, 1e-12);
}

// Smith's masking function for GGX (Heitz 2014).
fn smithG1(cosTheta: f32, alpha: f32) -> f32 {
  return 2.0 * cosTheta / (cosTheta + sqrt(mix(cosTheta * cosTheta, 1.0, alpha * alpha)));
}

// Samples GGX's distribution of visible normals, by spherical caps (Dupuy and Benyoub 2023).
fn sampleVisibleNormal(normal: vec3f, wo: vec3f, alpha: f32, u: vec2f) -> vec3f {
  let basis = basisAround(normal);
  let local = wo * basis;
  let stretched = normalize(vec3f(alpha * local.xy, max(local.z, 1e-4)));
  let height = (1.0 - u.x) * (1.0 + stretched.z) - stretched.z;
  let halfway = stretched + vec3f(sqrt(max(1.0 - height * height, 0.0)) * onCircle(u.y), height);
  return normalize(basis * vec3f(alpha * halfway.xy, max(halfway.z, 1e-7)));
}

// The pdf of reflecting in a visible normal: D G1(wo) / (4 cos).
fn ggxReflectionPdf(normal: vec3f, wo: vec3f, wi: vec3f, alpha: f32) -> f32 {
  let tilt = cross(normal, normalize(wo + wi));
  let rootD = alpha / mix(alpha * alpha, 1.0, dot(tilt, tilt));
  let cosTheta = max(dot(normal, wo), 1e-4);
  return rootD * rootD * smithG1(cosTheta, alpha) / (4.0 * PI * cosTheta);
}

// `wi` must be above the surface.
fn evalBsdf(bsdf: Bsdf, normal: vec3f, wo: vec3f, wi: vec3f) -> BsdfValue {
  let probabilities = lobeProbabilities(bsdf);
  let cosTheta = max(dot(normal, wi), 0.0);
  var value = BsdfValue(bsdf.diffuse * (cosTheta / PI), probabilities.x * (cosTheta / PI), vec3f(0.0), 0.0);
  if (probabilities.y > 0.0) {
    let pdf = ggxReflectionPdf(normal, wo, wi, bsdf.alpha);
    value.reflection = bsdf.reflection * pdf * smithG1(cosTheta, bsdf.alpha);
    value.reflectionPdf = probabilities.y * pdf;
  }
  return value;
}

// `uc` chooses a lobe, and `u` a direction in it.
fn sampleBsdf(bsdf: Bsdf, normal: vec3f, wo: vec3f, uc: f32, u: vec2f) -> BsdfSample {
  let probabilities = lobeProbabilities(bsdf);
  if (uc < probabilities.x) {
    let wi = sampleCosineHemisphere(normal, u);
    return BsdfSample(wi, probabilities.x * (max(dot(normal, wi), 0.0) / PI), bsdf.diffuse / probabilities.x, LOBE_DIFFUSE);
  }
  let refracts = uc >= probabilities.x + probabilities.y && probabilities.z > 0.0;
  let microfacet = sampleVisibleNormal(normal, wo, select(bsdf.alpha, bsdf.refractionAlpha, refracts), u);
  if (refracts) {
    var wi = refract(-wo, microfacet, bsdf.eta);
    if (dot(wi, normal) >= 0.0) {
      wi = refract(-wo, normal, bsdf.eta) - 1e-4 * normal;
    }
    return BsdfSample(normalize(wi), 0.0, bsdf.refraction / probabilities.z, LOBE_REFRACTION);
  }
  let wi = reflect(-wo, microfacet);
  let weight = bsdf.reflection * smithG1(max(dot(wi, normal), 0.0), bsdf.alpha) / max(probabilities.y, 1e-30);
  return BsdfSample(wi, probabilities.y * ggxReflectionPdf(normal, wo, wi, bsdf.alpha), weight, LOBE_REFLECTION);
}
