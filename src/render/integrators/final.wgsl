// Runs a pixel's paths back to back in one loop, so that on a GPU no lane waits for a neighbour's longer path.
//
// Sampling adapts within aligned blocks of samples, and looks at nothing else, so tiles and whole blocks merge exactly.
// Pooling the blocks by their counts keeps the mean consistent, although each block's stop depends on its own samples.

// For the current block: the sum of luminance, the sum of its square, the count, and 1 once the pixel rests.
var<storage, read_write> blocks: array<vec4f>;

fn afterSample(block: vec4f, light: f32) -> vec4f {
  let sums = block.xyz + vec3f(light, light * light, 1.0);
  let mean = sums.x / sums.z;
  // The screen shows about the square root of light. Black may be hiding light that is only rare.
  let seenVariance = (sums.y / sums.z - mean * mean) / (4.0 * mean + 1e-3);
  let isJudged = sums.z == 8.0 || sums.z == 16.0;
  return vec4f(sums, f32(isJudged && mean > 0.02 && seenVariance * f32(SAMPLE_BLOCK) < batch.restingVariance * sums.z));
}

@compute @workgroup_size(8, 8)
fn tracePaths(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = filmPixel(invocation);
  if (any(pixel >= batch.size)) {
    return;
  }
  let slot = slotOf(pixel);
  let place = batch.corner + pixel;
  let adapts = batch.restingVariance > 0.0;
  pixelKey = scramble(place.x + (place.y << 16u)) ^ scramble(batch.seed + 0x68bc21ebu);
  var sample = batch.firstSample;
  var path = Path();
  var inquiry = Inquiry();
  var goesOn = false;
  loop {
    if (!goesOn) {
      if (adapts && sample % SAMPLE_BLOCK != 0u && blocks[slot].w != 0.0) {
        sample += SAMPLE_BLOCK - sample % SAMPLE_BLOCK;
      }
      if (sample >= batch.endSample) {
        break;
      }
      reversedSample = reverseBits(sample);
      firstDimension = 0u;
      var lens = vec2f(0.0);
      if (stage.lensRadius > 0.0) {
        let u = random2(1u);
        lens = sqrt(u.x) * onCircle(u.y);
      }
      path = startPath(cameraRay(vec2f(place) + random2(0u), lens));
    }
    let meeting = traceNext(&inquiry, path.ray, path.tolerance);
    if (inquiry.isOpen) {
      followShadow(&inquiry, meeting);
    } else {
      goesOn = arrive(&path, &inquiry, meeting, slot);
    }
    if (goesOn) {
      aimAtNextLight(&inquiry);
      if (!inquiry.isOpen) {
        goesOn = depart(&path, inquiry.vertex, inquiry.lighting, slot);
      }
    }
    if (!goesOn) {
      guide(&path, slot, vec3f(0.0), vec3f(0.0));
      addLight(slot, path.sharp, path.soft, path.coverage, path.shade);
      if (adapts) {
        let light = batch.exposure * luminance(finiteOrBlack(path.sharp + path.soft)) + path.shade + 1.0 - path.coverage;
        blocks[slot] = afterSample(select(blocks[slot], vec4f(0.0), sample % SAMPLE_BLOCK == 0u), light);
      }
      sample++;
    }
  }
}
