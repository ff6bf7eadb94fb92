// One sample of each pixel of a real-time frame. The frame's number is the sample's.

@compute @workgroup_size(8, 8)
fn shadeFrame(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if (any(pixel >= batch.size)) {
    return;
  }
  startLattice(pixel, batch.firstSample);
  let seen = glance(cameraRay(vec2f(pixel) + placeInPixel(batch.firstSample), lensPoint()), true);
  addGlance(slotOf(pixel), seen);
  surfaces[slotOf(pixel)] = vec2u(bitcast<u32>(seen.t), select(0u, seen.id + 1u, seen.t < FAR));
}
