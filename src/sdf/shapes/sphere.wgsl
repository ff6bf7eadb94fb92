// size: radius
fn sphereDistance(p: vec3f, size: vec4f) -> f32 {
  return length(p) - size.x;
}

fn sphereGradient(p: vec3f, size: vec4f) -> vec3f {
  return p * inverseSqrt(max(dot(p, p), 1e-36));
}
