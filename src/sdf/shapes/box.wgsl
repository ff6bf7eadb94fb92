// size: half lengths of the sharp core, edge radius
fn boxDistance(p: vec3f, size: vec4f) -> f32 {
  let beyond = abs(p) - size.xyz;
  return length(max(beyond, vec3f(0.0))) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0) - size.w;
}

fn boxGradient(p: vec3f, size: vec4f) -> vec3f {
  let beyond = abs(p) - size.xyz;
  let largest = max(beyond.x, max(beyond.y, beyond.z));
  let nearestFace = select(vec3f(0.0), vec3f(1.0), beyond == vec3f(largest));
  let away = select(nearestFace, max(beyond, vec3f(0.0)) / largest, largest > 0.0);
  return normalize(select(away, -away, p < vec3f(0.0)));
}
