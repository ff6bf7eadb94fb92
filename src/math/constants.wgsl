const PI: f32 = 3.14159265358979;
// Stands in for infinity, which WGSL compilers may assume away.
const FAR: f32 = 1e30;
const NO_SPAN: vec2f = vec2f(FAR, -FAR);
