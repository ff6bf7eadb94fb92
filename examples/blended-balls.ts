// Colours mix wherever shapes blend.
import { group, sphere } from 'isolith';

const COLORS = ['#e63946', '#f77f00', '#ffd166', '#06d6a0', '#118ab2', '#9b5de5'];

const ring = COLORS.map((color, index) =>
  sphere(0.5, { color, blend: 0.45 })
    .translate([1.05, index % 2 === 0 ? 0.1 : -0.1, 0])
    .rotate([0, 60 * index, 0]),
);

export default group(ring, { material: { roughness: 0.3 } });
