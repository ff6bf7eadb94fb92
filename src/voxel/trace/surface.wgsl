// What a ray has hit, for shading.

// A few roundings of an f32, relative to its size.
const VOXEL_ROUNDING: f32 = 5e-7;

struct VoxelSurface {
  position: vec3f,
  // How far a new ray must start from the surface, along the normal, to be on the right side of it.
  tolerance: f32,
  // Of length 1, facing the ray. On a cut face it is only a stand-in for the cutter's normal.
  normal: vec3f,
  // The pool address of the stored material.
  material: u32,
  // In the world's own coordinates.
  cell: vec3i,
  index: u32,
  // The object's place in the list given to DeviceVoxels.
  object: u32,
  // The addresses of the materials of the clear bodies before and behind the surface; 0 is air, or no clear body.
  mediumBefore: u32,
  mediumBehind: u32,
  // False where the ray leaves a clear body for the air.
  entering: bool,
  // The object's cut if this is a cut face, and otherwise 0.
  cut: u32,
}

fn voxelSurfaceAt(ray: Ray, hit: VoxelHit) -> VoxelSurface {
  let placed = loadVoxelInstance(hit.instance);
  let grid = instanceGrid(hit.instance);
  let walk = walkInInstance(placed, ray);
  let found = hit.inGrid;
  let face = select(vec3i(0), -(walk.mirror | vec3i(1)), vec3u(0u, 1u, 2u) == vec3u(found.axis));
  let cellsFromDevice = mat3x3f(placed.cellsFromX, placed.cellsFromY, placed.cellsFromZ);
  let gradient = vec3f(face) * cellsFromDevice;
  let cellsPerUnit = length(gradient);

  var surface: VoxelSurface;
  surface.position = ray.origin + ray.direction * hit.t;
  var local = (walk.origin + walk.direction * hit.t) * vec3f(walk.mirror | vec3i(1));
  let reach = max(maxMagnitude(local), maxMagnitude(placed.deviceOrigin));
  let slack = VOXEL_ROUNDING * (16.0 + reach + maxMagnitude(surface.position) * cellsPerUnit);
  if ((found.flags & (HIT_FROM_INSIDE | HIT_CUT)) == 0u) {
    // Exactly on the face and clear of its rim, so that the next ray cannot start inside or beyond a wall beside it.
    let rim = min(slack, 0.25);
    local = select(clamp(local, vec3f(found.cell) + rim, vec3f(found.cell) + (1.0 - rim)), vec3f(found.plane), face != vec3i(0));
    surface.position = mat3x3f(placed.deviceFromX, placed.deviceFromY, placed.deviceFromZ) * (local - placed.deviceOrigin);
  }
  surface.tolerance = slack / cellsPerUnit;
  surface.normal = gradient / cellsPerUnit;
  surface.cell = placed.anchorInWorld + found.cell;
  surface.object = placed.object;
  surface.index = found.index;
  if (found.index == 0u) {
    surface.index = regionAt(grid, found.cell).index;
  }
  surface.material = paletteEntry(grid, surface.index);
  surface.entering = (found.flags & HIT_LEAVING) == 0u;
  surface.cut = select(0u, placed.cut, (found.flags & HIT_CUT) != 0u);
  if (VOXEL_DETAILS) {
    let body = poolWord(surface.material + ENTRY_BODY);
    surface.mediumBefore = select(0u, paletteEntry(grid, found.body), found.body != AIR_BODY);
    surface.mediumBehind = select(0u, paletteEntry(grid, body), surface.entering && body != OPAQUE_BODY);
  }
  return surface;
}
