// size: radius and half height of the sharp core, rim radius
fn cylinderDistance(p: vec3f, size: vec4f) -> f32 {
  let beyond = vec2f(length(p.xz), abs(p.y)) - size.xy;
  return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - size.z;
}
