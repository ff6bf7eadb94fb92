// Decides the environment and the lights that a scene has, with the defaults for those that it leaves out.
import { notLoaded } from '../../base/errors.ts';
import {
  type Camera,
  DEFAULT_HAZE,
  type Environment,
  type EnvironmentPicture,
  type Light,
  VIEWS,
} from '../../document/model/stage.ts';
import { linearOf } from '../../math/color.ts';
import { degrees, normalize, scale, subtract, type Vec2, type Vec3, ZERO } from '../../math/vector.ts';
import { aroundY, DEFAULT_ORBIT, directionAt } from '../../query/camera/resolve-camera.ts';
import { distantLight, type LightValues, localLight } from './analytic-lights.ts';
import { domeTable, type EnvironmentTable } from './environment-table.ts';
import { mixColors, moonlight, skyRadiance, sunAt, sunlight } from './sky.ts';

/** The default sun stands over the camera's left shoulder, so that a box shows three different tones. */
const SUN_FROM_CAMERA: Vec2 = [-74, 53];
const SKY_SIZE: Vec2 = [16, 33];
const WHITE: Vec3 = [1, 1, 1];

export interface SceneLights {
  readonly table: EnvironmentTable;
  /** Degrees around y. */
  readonly turn: number;
  readonly gain: number;
  /** Suns come first. */
  readonly lights: readonly LightValues[];
}

const images = new WeakMap<EnvironmentPicture, EnvironmentTable>();
let lastDome: { key: string; table: EnvironmentTable } | undefined;

function dome(key: unknown, build: () => EnvironmentTable): EnvironmentTable {
  if (lastDome?.key !== JSON.stringify(key)) lastDome = { key: JSON.stringify(key), table: build() };
  return lastDome.table;
}

const azimuthOf = ([x, , z]: Vec3): number => degrees(Math.atan2(x, z));

/** The azimuth from which a camera looks, which the default sun follows. */
export function headingOf({ position, target = ZERO, orbit, view, turn = 0 }: Camera): number {
  return turn + (position ? azimuthOf(subtract(position, target)) : (orbit ?? (view ? VIEWS[view] : DEFAULT_ORBIT))[0]);
}

/** Where each of a document's lights is among its scene's. */
export function indicesIn({ lights }: SceneLights, given: readonly Light[]): number[] {
  let [sun, other] = [0, lights.length - given.filter(({ type }) => type !== 'sun').length];
  return given.map(({ type }) => (type === 'sun' ? sun++ : other++));
}

async function tableOf(environment: Exclude<Environment, { type: 'sky' }>): Promise<EnvironmentTable> {
  if (environment.type === 'color') {
    return dome(environment, () => domeTable([3, 5], () => linearOf(environment.color ?? WHITE)));
  }
  if (environment.type === 'gradient') {
    const [top, bottom] = [linearOf(environment.top), linearOf(environment.bottom)];
    const horizon = environment.horizon ? linearOf(environment.horizon) : mixColors(top, bottom, 0.5);
    const radiance = (rise: number): Vec3 => mixColors(horizon, rise > 0 ? top : bottom, 1 - (1 - Math.abs(rise)) ** 3);
    return dome(environment, () => domeTable([3, 65], radiance));
  }
  const { picture, src } = environment;
  if (!picture) {
    throw notLoaded(`"${src}"`);
  }
  const table = images.get(picture) ?? (await (await import('./environment-map.ts')).environmentMapTable(picture));
  images.set(picture, table);
  return table;
}

/** Unless the environment `isSampled`, the brightest part of an image becomes a sun, since nothing else would find it. */
export async function sceneLightsOf(
  { environment = { type: 'sky' }, lights: given }: { environment?: Environment; lights?: readonly Light[] },
  heading: number,
  isSampled: boolean,
): Promise<SceneLights> {
  const gain = environment.intensity ?? 1;
  const usualSun = directionAt([heading + SUN_FROM_CAMERA[0], SUN_FROM_CAMERA[1]]);
  const listed = given ?? (environment.type === 'image' ? [] : [{ type: 'sun' }]);
  const suns = listed.filter((light) => light.type === 'sun');
  const others = listed.filter((light) => light.type !== 'sun').map(localLight);

  if (environment.type !== 'sky') {
    const table = await tableOf(environment);
    const turn = environment.type === 'image' ? (environment.rotation ?? 0) : 0;
    const lights = suns.map((sun) => distantLight(sun, usualSun, WHITE));
    if (table.sun && !isSampled) {
      lights.push(
        distantLight({ type: 'sun', intensity: gain }, aroundY(table.sun.direction, turn), table.sun.irradiance),
      );
    }
    return { table, turn, gain, lights: [...lights, ...others] };
  }

  const { time, rotation = 0, haze = DEFAULT_HAZE } = environment;
  if (time !== undefined && suns.length === 0 && listed.length > 0) suns.push({ type: 'sun' });
  const timed = time === undefined ? usualSun : sunAt(time, rotation);
  const towards = normalize(suns[0]?.direction ?? timed);
  const lights = suns.map((sun, index) => {
    if (index > 0) return distantLight(sun, timed, WHITE);
    const isNight = !sun.direction && towards[1] < -0.04;
    const color = isNight ? moonlight(towards[1]) : sunlight(towards[1], haze);
    return { ...distantLight(sun, scale(towards, isNight ? -1 : 1), color), visible: 1 };
  });
  // Rounding lets a sun that only turns around y share one table.
  const rise = Math.round(towards[1] * 1e6) / 1e6;
  const table = dome([rise, haze], () => domeTable(SKY_SIZE, skyRadiance(rise, haze)));
  return { table, turn: azimuthOf(towards), gain, lights: [...lights, ...others] };
}
