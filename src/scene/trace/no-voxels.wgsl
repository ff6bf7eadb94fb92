// Stands in for `voxelTraceSource` until a scene has voxels, so that a page with none does not ship their traversal.

const VOXEL_CUTS: bool = false;

struct VoxelHit {
  t: f32,
}

fn traceVoxels(ray: Ray) -> VoxelHit {
  return VoxelHit(FAR);
}

fn traceAnyVoxel(ray: Ray) -> bool {
  return false;
}

fn voxelSurfaceAt(ray: Ray, hit: VoxelHit) -> VoxelSurface {
  return VoxelSurface();
}
