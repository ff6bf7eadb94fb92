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
