fn planeDistance(p: vec3f, size: vec4f) -> f32 {
  return p.y;
}

fn planeGradient(p: vec3f, size: vec4f) -> vec3f {
  return vec3f(0.0, 1.0, 0.0);
}
