// In a real-time frame only one pixel of each 2 × 2 looks for noisy light, and they take turns.
fn seekerInQuad(frame: u32) -> vec2u {
  return vec2u(frame ^ (frame >> 1u), frame) & vec2u(1u);
}
