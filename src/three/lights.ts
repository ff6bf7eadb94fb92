// three.js and Isolith agree on the units of lights, so only their spaces and the ambient term need converting.
import {
  type AmbientLight,
  type Camera,
  Color,
  type DirectionalLight,
  type HemisphereLight,
  MathUtils,
  type Object3D,
  type SpotLight,
  type Light as ThreeLight,
  type Scene as ThreeScene,
  Vector3,
} from 'three/webgpu';
import { LIMITS } from '../base/limits.ts';
import { srgbFromLinear } from '../math/color.ts';
import { perAxis, type Vec3 } from '../math/vector.ts';
import type { Environment, Light } from '../scene/stage/index.ts';

export interface Lighting {
  readonly lights: readonly Light[];
  /** Undefined leaves the Isolith scene its own. */
  readonly environment?: Environment;
}

type AnyLight = ThreeLight & Partial<AmbientLight> & Record<`is${string}Light`, boolean | undefined>;

const peakOf = ({ r, g, b }: Color): number => Math.max(r, g, b, 1e-9);
const srgbOf = (linear: Color, peak: number): Vec3 =>
  perAxis((axis) => srgbFromLinear(Math.max(linear.toArray()[axis], 0) / peak));

/** Isolith's colours stop at 1, so the rest goes into the intensity. */
function strengthOf({ color, intensity }: ThreeLight, gain = 1): { color: Vec3; intensity: number } {
  return { color: srgbOf(color, peakOf(color)), intensity: intensity * peakOf(color) * gain };
}

function lampOf(light: AnyLight, object: Object3D): Light[] {
  const placeOf = (of: Object3D): Vector3 => object.worldToLocal(of.getWorldPosition(new Vector3()));
  const position = placeOf(light);
  // The inverse square is taken in the object's own units.
  const gain = Math.abs(object.matrixWorld.determinant()) ** (-2 / 3);
  if (light.isPointLight) return [{ type: 'point', position: position.toArray(), ...strengthOf(light, gain) }];
  if (!light.isDirectionalLight && !light.isSpotLight) return [];
  const target = placeOf((light as ThreeLight as DirectionalLight).target);
  if (position.equals(target)) return [];
  if (light.isDirectionalLight)
    return [{ type: 'sun', direction: position.sub(target).toArray(), ...strengthOf(light) }];
  const { angle, penumbra } = light as ThreeLight as SpotLight;
  const cone = { angle: 2 * MathUtils.radToDeg(angle), softness: penumbra };
  return [
    { type: 'spot', position: position.toArray(), target: target.toArray(), ...cone, ...strengthOf(light, gain) },
  ];
}

/** Ambient and hemisphere lights give an irradiance, which a dome of 1/π of it in radiance matches. */
function domeOf(lights: readonly AnyLight[]): Environment {
  const [top, bottom] = [new Color(0), new Color(0)];
  for (const light of lights) {
    const below = light.isHemisphereLight ? (light as ThreeLight as HemisphereLight).groundColor : light.color;
    top.add(light.color.clone().multiplyScalar(light.intensity));
    bottom.add(below.clone().multiplyScalar(light.intensity));
  }
  const peak = Math.max(peakOf(top), peakOf(bottom));
  return { type: 'gradient', top: srgbOf(top, peak), bottom: srgbOf(bottom, peak), intensity: peak / Math.PI };
}

/** The lights of a three.js scene that a camera sees, in an object's space. Undefined if there are none. */
export function lightingOf(root: Object3D, camera: Camera, object: Object3D): Lighting | undefined {
  const found: AnyLight[] = [];
  root.traverseVisible((child) => {
    if ((child as AnyLight).isLight && child.layers.test(camera.layers)) found.push(child as AnyLight);
  });
  if (found.length === 0) return undefined;
  const lit = found.filter(({ intensity }) => intensity > 0);
  const ambient = lit.filter((light) => light.isAmbientLight || light.isHemisphereLight);
  // An environment map cannot be read back in time, so the Isolith scene's own environment stands in for it.
  const hasMap = ambient.length === 0 && Boolean((root as ThreeScene).environment);
  return {
    lights: lit.flatMap((light) => lampOf(light, object)).slice(0, LIMITS.lights),
    environment: hasMap ? undefined : domeOf(ambient),
  };
}
