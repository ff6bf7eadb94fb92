// size: radius, half length of the axis
fn capsuleDistance(p: vec3f, size: vec4f) -> f32 {
  return length(vec3f(p.x, max(abs(p.y) - size.y, 0.0), p.z)) - size.x;
}
