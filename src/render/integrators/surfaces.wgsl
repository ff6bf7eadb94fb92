// For each pixel, the bits of its distance, and its surface's id plus 1, or 0 for a miss.
var<storage, read_write> surfaces: array<vec2u>;
