// Tracing every placed voxel object. An instance is one grid of one object; a VoxelGrid follows it in the pool.

// False where no object has a cutaway.
const VOXEL_CUTS: bool = true;

var<uniform> voxelScene: VoxelScene;

struct VoxelHit {
  // FAR for a miss.
  t: f32,
  instance: u32,
  inGrid: GridHit,
}

fn instanceGrid(instance: u32) -> VoxelGrid {
  return anchoredGrid(loadVoxelGrid(instance + VOXEL_INSTANCE_WORDS), loadVoxelInstance(instance).anchor);
}

// The direction keeps the length that the transform gives it, so t means the same in both spaces.
fn walkInInstance(placed: VoxelInstance, ray: Ray) -> Walk {
  let cellsFromDevice = mat3x3f(placed.cellsFromX, placed.cellsFromY, placed.cellsFromZ);
  return startWalk(cellsFromDevice * ray.origin + placed.deviceOrigin, cellsFromDevice * ray.direction);
}

fn traceInstance(instance: u32, ray: Ray) -> GridHit {
  let placed = loadVoxelInstance(instance);
  let grid = instanceGrid(instance);
  var walk = walkInInstance(placed, ray);
  var skipped = 0.0;
  if (!isInReach(walk)) {
    // Start again from most of the way there. A ray that is still out of reach passes the grid by.
    skipped = 0.9999 * enterGrid(grid, walk, 0.0);
    walk.origin += walk.direction * skipped;
    if (!isInReach(walk)) {
      return gridMiss();
    }
  }
  let isCut = VOXEL_CUTS && placed.cut != 0u;
  var rest = ray;
  var hit = gridMiss();
  if (isCut) {
    rest.far = min(ray.far, 1.001 * (skipped + leaveGrid(grid, walk)));
  }
  loop {
    var span = vec2f(rest.near, rest.far);
    if (isCut) {
      let kept = keptSpan(placed.cut, rest);
      span = vec2f(max(kept.x, span.x), min(kept.y, span.y));
      if (span.x >= span.y) {
        break;
      }
    }
    let startsAtCut = span.x > ray.near;
    hit = traceGrid(grid, walk, span - skipped, !startsAtCut);
    hit.t = select(hit.t + skipped, FAR, hit.t == FAR);
    if (!isCut) {
      break;
    }
    if (startsAtCut && (hit.flags & HIT_FROM_INSIDE) != 0u) {
      hit.flags |= HIT_CUT;
    } else if (hit.t == FAR && hit.body != AIR_BODY && span.y < rest.far) {
      hit = GridHit(hit.cell, span.y, 0u, 0.0, HIT_CUT | HIT_LEAVING, hit.body, hit.body);
    }
    // The next span is sought a little further on, so that each turn gets somewhere.
    rest.near = span.y + 1e-5 * abs(span.y) + 1e-20;
    if (hit.t < FAR || rest.near >= rest.far) {
      break;
    }
  }
  return hit;
}

// The next instance whose box the ray meets, or 0. Each node links to the one that follows it for each octant of
// directions, which gives a front-to-back order with no stack.
fn nextInstance(ray: Ray, cursor: ptr<function, u32>) -> u32 {
  let inverse = inverseDirection(ray.direction);
  let octant = select(0u, 1u, inverse.x < 0.0) | select(0u, 2u, inverse.y < 0.0) | select(0u, 4u, inverse.z < 0.0);
  var instance = 0u;
  while (*cursor != 0u && instance == 0u) {
    countStep();
    let address = voxelScene.records + *cursor;
    let node = loadVoxelNode(address);
    let span = spanInBox(ray.origin, inverse, node.low, node.high);
    let isMet = max(span.x, ray.near) <= min(1.000001 * span.y, ray.far);
    if (isMet && node.axis != LEAF_AXIS) {
      *cursor = node.child + VOXEL_NODE_STRIDE * ((octant >> node.axis) & 1u);
    } else {
      *cursor = poolWord(address + VOXEL_NODE_LINKS + octant);
      instance = select(0u, voxelScene.records + node.child, isMet);
    }
  }
  return instance;
}

fn traceInstances(whole: Ray, stopsAtAny: bool) -> VoxelHit {
  var ray = whole;
  var nearest = VoxelHit(FAR, 0u, gridMiss());
  var instance = voxelScene.only;
  var cursor = voxelScene.root;
  loop {
    if (instance == 0u) {
      instance = nextInstance(ray, &cursor);
    }
    if (instance == 0u) {
      break;
    }
    let hit = traceInstance(instance, ray);
    if (hit.t < FAR) {
      nearest = VoxelHit(hit.t, instance, hit);
      ray.far = hit.t;
    }
    if (cursor == 0u || (stopsAtAny && hit.t < FAR)) {
      break;
    }
    instance = 0u;
  }
  return nearest;
}

fn traceVoxels(ray: Ray) -> VoxelHit {
  return traceInstances(ray, false);
}

fn traceAnyVoxel(ray: Ray) -> bool {
  return traceInstances(ray, true).t < FAR;
}
