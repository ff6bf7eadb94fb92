var<storage, read_write> squares: array<u32>;

@compute @workgroup_size(64)
fn square(@builtin(global_invocation_id) id: vec3u) {
  squares[id.x] = id.x * id.x;
}
