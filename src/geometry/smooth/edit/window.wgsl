// A dense box of samples around a stroke. Blends and blurs need distances from beyond the band, and find them again here
// by the locking sweeping method (Bak, McLaughlin and Renzi 2010), which locks and unlocks whole rows.
import package::geometry::samples::layout::BAND;
import package::geometry::samples::masks::childOfBit;
import package::geometry::smooth::storage::draft::{draftLayers, unpackDraft};
import package::geometry::smooth::storage::plain::rowsOfLayer;
import super::job::DenseJob;

var<storage, read_write> denseJob: DenseJob;
// Three planes of rows of four samples, with x fastest, then z, then y. The first holds the signed distances. Rows of
// zeros pad it on every side, so that each row has six neighbours.
var<storage, read_write> windowRows: array<vec4f>;

// A stored distance is truer than a marched one. Where they differ by more, it was to a surface that has gone.
const TRUSTED_DIFFERENCE: f32 = 0.4;
// A distance that falls by less has settled.
const SETTLED: f32 = 0.03;
// A sample moves a neighbour that is only this much farther by less than SETTLED.
const LEAST_LEAD: f32 = 0.2;
// A sample is at least this much farther than its nearest neighbour, as along a diagonal.
const LEAST_STEP: f32 = 0.57;
const UNREACHED: f32 = 1e4;

fn firstRowOf(brick: vec3i) -> i32 {
  return brick.x + 4 * brick.z * denseJob.strideZ + (4 * brick.y + 1) * denseJob.strideY;
}

@compute @workgroup_size(1)
fn copyToWindow() {
  unpackDraft(denseJob.chunk);
  let strideZ = denseJob.strideZ;
  for (var bit = 0u; bit < 64u; bit++) {
    let brick = denseJob.corner + childOfBit(bit);
    for (var y = 0u; y < 4u && all(brick >= vec3i(0)) && all(brick < denseJob.size); y++) {
      let rows = rowsOfLayer(draftLayers[4u * bit + y]);
      let first = firstRowOf(brick) + i32(y) * denseJob.strideY;
      windowRows[first] = rows[0];
      windowRows[first + strideZ] = rows[1];
      windowRows[first + 2 * strideZ] = rows[2];
      windowRows[first + 3 * strideZ] = rows[3];
    }
  }
}

// A row's neighbours: before and after it along x, then z, then y.
struct RowNeighbours {
  west: vec4f,
  east: vec4f,
  north: vec4f,
  south: vec4f,
  below: vec4f,
  above: vec4f,
}

// `strides` are those along z and y.
fn neighboursOfRow(at: i32, own: vec4f, strides: vec2i) -> RowNeighbours {
  return RowNeighbours(
    vec4f(windowRows[at - 1].w, own.xyz),
    vec4f(own.yzw, windowRows[at + 1].x),
    windowRows[at - strides.x],
    windowRows[at + strides.x],
    windowRows[at - strides.y],
    windowRows[at + strides.y],
  );
}

// Upwind differences for |∇d| = 1, from the least of the neighbours' distances along each axis.
fn solveEikonal(x: vec4f, y: vec4f, z: vec4f) -> vec4f {
  let a = min(min(x, y), z);
  let b = max(min(x, y), min(max(x, y), z)) - a;
  let c = max(max(x, y), z) - a;
  let inPlane = select(vec4f(1.0), 0.5 * (b + sqrt(max(2.0 - b * b, vec4f(0.0)))), b < vec4f(1.0));
  let inSpace = (b + c + sqrt(max(3.0 - b * b - c * c - (c - b) * (c - b), vec4f(0.0)))) * (1.0 / 3.0);
  return a + select(inPlane, inSpace, c < inPlane);
}

fn isLeftAlone(distances: vec4f, side: f32) -> vec4<bool> {
  return (distances * side < vec4f(0.0)) | (distances == vec4f(0.0));
}

// A line is all the rows along x. Its x in the third plane is a mask of those that are unlocked: bit x % 32 for row x.
fn unlock(line: i32, rows: u32) {
  let at = 2 * denseJob.planeRows + line;
  windowRows[at].x = bitcast<f32>(bitcast<u32>(windowRows[at].x) | rows);
}

fn rotatedLeft(rows: u32, count: u32) -> u32 {
  return (rows << count) | (rows >> (32u - count));
}

// `across` has the rows to unlock in the lines before and after along z, and then along y.
fn unlockAround(line: i32, own: u32, across: vec4u) {
  let layer = 4 * denseJob.size.z + 1;
  unlock(line, own);
  unlock(line - 1, across.x);
  unlock(line + 1, across.y);
  unlock(line - layer, across.z);
  unlock(line + layer, across.w);
}

// In the second plane, distances that are known have a minus sign. This starts a line with none but those on a side that
// is left alone, and notes in its y of the third plane whether it has samples inside (1) and outside (2).
fn startLine(line: i32) {
  let plane = denseJob.planeRows;
  let side = denseJob.side;
  var least = vec4f(0.0);
  var most = vec4f(0.0);
  for (var at = line * denseJob.strideZ; at < (line + 1) * denseJob.strideZ; at++) {
    let own = windowRows[at];
    windowRows[plane + at] = select(vec4f(UNREACHED), vec4f(-UNREACHED), isLeftAlone(own, side));
    least = min(least, own);
    most = max(most, own);
  }
  let sides = u32(any(least < vec4f(0.0))) + 2u * u32(any(most > vec4f(0.0)));
  windowRows[2 * plane + line] = bitcast<vec4f>(vec4u(0u, sides, 0u, 0u));
}

fn sidesOf(line: i32) -> u32 {
  return bitcast<u32>(windowRows[2 * denseJob.planeRows + line].y);
}

// Makes the distances beside the surface known. Returns whether the line has any.
fn seedLine(line: i32) -> bool {
  let plane = denseJob.planeRows;
  let strides = vec2i(denseJob.strideZ, denseJob.strideY);
  let layer = 4 * denseJob.size.z + 1;
  if ((sidesOf(line) | sidesOf(line - 1) | sidesOf(line + 1) | sidesOf(line - layer) | sidesOf(line + layer)) != 3u) {
    return false;
  }
  var surface = 0u;
  for (var x = 0; x < strides.x - 1; x++) {
    let at = line * strides.x + x;
    let own = windowRows[at];
    let around = neighboursOfRow(at, own, strides);
    let level = min(min(own * around.west, own * around.east), min(own * around.north, own * around.south));
    let isAtSurface = min(level, min(own * around.below, own * around.above)) < vec4f(0.0);
    windowRows[plane + at] = select(windowRows[plane + at], -abs(own), isAtSurface);
    surface |= u32(any(isAtSurface)) << u32(x & 31);
  }
  if (surface != 0u) {
    unlockAround(line, surface | rotatedLeft(surface, 1u) | rotatedLeft(surface, 31u), vec4u(surface));
  }
  return surface != 0u;
}

// Lowers the unlocked rows to what their neighbours allow, and unlocks those that this may lower in turn.
fn relaxLine(line: i32, unlocked: u32) {
  let plane = denseJob.planeRows;
  let strides = vec2i(denseJob.strideZ, denseJob.strideY);
  let reach = vec4f(denseJob.reach);
  var own = 0u;
  var across = vec4u(0u);
  // The even rows go before the odd ones, so that none waits for the one before it.
  for (var rest = unlocked; rest != 0u; ) {
    let even = rest & 0x55555555u;
    let first = countTrailingZeros(select(even, rest, even == 0u));
    let bit = 1u << first;
    rest ^= bit;
    for (var x = i32(first); x < strides.x - 1; x += 32) {
      let at = line * strides.x + x;
      let old = windowRows[plane + at];
      let around = neighboursOfRow(plane + at, old, strides);
      let alongX = min(abs(around.west), abs(around.east));
      let marched = solveEikonal(alongX, min(abs(around.below), abs(around.above)), min(abs(around.north), abs(around.south)));
      let stored = abs(windowRows[at]);
      // A stored distance at the end of the band is only a lower bound.
      let isInBand = stored < vec4f(f32(BAND) - 0.001);
      let isBelieved = (abs(marched - stored) < vec4f(TRUSTED_DIFFERENCE)) & (isInBand | (marched < stored));
      let distance = select(select(vec4f(UNREACHED), marched, marched < reach), stored, isBelieved);
      let next = min(old, select(distance, -distance, isBelieved & isInBand & (old > vec4f(0.0))));
      windowRows[plane + at] = next;

      let lead = select(vec4f(UNREACHED), distance + LEAST_LEAD, (old - distance > vec4f(SETTLED)) & (distance + LEAST_STEP < reach));
      let isOwnLowered = any(lead < max(next.yxyz, next.yzwz));
      own |= bit * u32(isOwnLowered);
      own |= (rotatedLeft(bit, 31u) * u32(lead.x < around.west.x)) | (rotatedLeft(bit, 1u) * u32(lead.w < around.east.w));
      let isLowered = vec4(any(lead < around.north), any(lead < around.south), any(lead < around.below), any(lead < around.above));
      across |= vec4u(isLowered) << vec4u(first);
    }
  }
  unlockAround(line, own, across);
}

// Makes the distances true up to `reach`, where they stop.
@compute @workgroup_size(1)
fn redistance() {
  let plane = denseJob.planeRows;
  let size = 4 * denseJob.size;
  for (var line = 0; line < (size.y + 2) * (size.z + 1); line++) {
    startLine(line);
  }
  denseJob.count = 0u;
  var hasWorked = true;
  for (var turn = 0; hasWorked; turn++) {
    hasWorked = false;
    // Each turn goes another way along y and z, by a Gray code.
    let isReversed = (vec2i(turn ^ (turn >> 1u)) & vec2i(2, 1)) != vec2i(0);
    for (var y = 0; y < size.y; y++) {
      let layer = (select(y, size.y - 1 - y, isReversed.x) + 1) * (size.z + 1);
      for (var z = 0; z < size.z; z++) {
        let line = layer + select(z, size.z - 1 - z, isReversed.y);
        let unlocked = bitcast<u32>(windowRows[2 * plane + line].x);
        if (turn == 0) {
          denseJob.count |= u32(seedLine(line));
          hasWorked = denseJob.count != 0u;
        } else if (unlocked != 0u) {
          windowRows[2 * plane + line].x = 0.0;
          relaxLine(line, unlocked);
          hasWorked = true;
        }
      }
    }
  }
  let reach = vec4f(denseJob.reach);
  let side = denseJob.side;
  for (var at = 0; at < plane; at++) {
    let own = windowRows[at];
    let distance = min(abs(windowRows[plane + at]), reach);
    windowRows[at] = select(select(distance, -distance, own < vec4f(0.0)), own, isLeftAlone(own, side));
  }
}

var<private> blurWeights: array<f32, 17>;

// Of a Gaussian that ends at two standard deviations. Returns how many there are on each side of the middle one.
fn findBlurWeights() -> i32 {
  let radius = denseJob.blurRadius;
  let taps = i32(ceil(radius));
  var total = -1.0;
  for (var tap = 0; tap <= taps; tap++) {
    blurWeights[tap] = exp(-2.0 * f32(tap * tap) / (radius * radius));
    total += 2.0 * blurWeights[tap];
  }
  for (var tap = 0; tap <= taps; tap++) {
    blurWeights[tap] /= total;
  }
  return taps;
}

// Blurs the core along a stride, from one plane into another. It goes `beyond` the core along z, and `taps` along x.
fn blurAcrossRows(source: i32, into: i32, stride: i32, taps: i32, beyond: i32) {
  let size = denseJob.coreHigh - denseJob.coreLow;
  let margin = (taps + 3) >> 2u;
  for (var y = 0; y < 4 * size.y; y++) {
    for (var z = -beyond; z < 4 * size.z + beyond; z++) {
      let first = firstRowOf(denseJob.coreLow) + y * denseJob.strideY + z * denseJob.strideZ;
      for (var at = first - margin; at < first + size.x + margin; at++) {
        var sum = blurWeights[0] * windowRows[source + at];
        for (var tap = 1; tap <= taps; tap++) {
          sum += blurWeights[tap] * (windowRows[source + at - tap * stride] + windowRows[source + at + tap * stride]);
        }
        windowRows[into + at] = sum;
      }
    }
  }
}

// Blurs along y and z, into the second plane. Few rows need the rest, which `blurredRow` does.
@compute @workgroup_size(1)
fn blurWindow() {
  let taps = findBlurWeights();
  blurAcrossRows(0, 2 * denseJob.planeRows, denseJob.strideY, taps, taps);
  blurAcrossRows(2 * denseJob.planeRows, denseJob.planeRows, denseJob.strideZ, taps, 0);
}

fn blurredRow(row: i32, taps: i32) -> vec4f {
  let at = denseJob.planeRows + row;
  var west = windowRows[at];
  var east = west;
  var sum = blurWeights[0] * west;
  for (var tap = 1; tap <= taps; tap++) {
    west = vec4f(windowRows[(4 * at - tap) >> 2u][-tap & 3], west.xyz);
    east = vec4f(east.yzw, windowRows[(4 * at + 3 + tap) >> 2u][(3 + tap) & 3]);
    sum += blurWeights[tap] * (west + east);
  }
  return sum;
}
