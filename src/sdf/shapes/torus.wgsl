// size: ring radius, tube radius
fn torusDistance(p: vec3f, size: vec4f) -> f32 {
  return length(vec2f(length(p.xz) - size.x, p.y)) - size.y;
}
