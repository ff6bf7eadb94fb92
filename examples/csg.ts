// The classic solid of constructive geometry: a box masked by a sphere, and cut by three cylinders.
import { box, cylinder, sphere } from 'isolith';

const drill = cylinder(0.55, 3, { color: '#2a9d8f' });

export default box(2, { color: '#e76f51' })
  .intersect(sphere(1.35, { color: '#e9c46a' }))
  .subtract(drill, drill.rotate([90, 0, 0]), drill.rotate([0, 0, 90]));
