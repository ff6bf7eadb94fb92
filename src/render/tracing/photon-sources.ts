// Chooses the lights that send photons. The path tracer samples the first light, one of the others, and one emitter, and
// the photon map corrects all of such a group or none of it.
import type { PhotonSource } from '../../shading/lights/device-lights.ts';
import { distanceTo, type Target } from './photon-plan.ts';

/** In a group this small, every light sends photons. A larger one shares as many photons as these would get. */
const FEW = 8;
/** In a larger group the brightest do, up to this many, until they give `enough` of its light. */
const MOST = 32;
/** With less than `least`, its caustics are so many that they even out, and straight shadow rays stand for them well. */
const SHARE = { least: 0.75, enough: 0.95 };
/** A large group is not worth photons if it gives less than this share of the first light's irradiance. */
const FAINT = 0.05;

export interface WeightedSource {
  readonly source: PhotonSource;
  /** Its share of the photons, beside the others'. */
  readonly weight: number;
}

/** As `DeviceLights.photonSources` gives them. */
type Groups = readonly (readonly PhotonSource[])[];

const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** Without glass or a mirror, lights are only probed for hot spots, which a sun cannot make. */
const candidatesIn = (groups: Groups, hasSpecular: boolean): Groups =>
  groups.map((group) => group.filter(({ position }) => position || hasSpecular));

/** Those probes are only for the lights of small groups. */
export const mayHavePhotons = (groups: Groups, hasSpecular: boolean): boolean =>
  candidatesIn(groups, hasSpecular).some(({ length }) => length > 0 && (hasSpecular || length <= FEW));

/** `techniques` has a bit for each group that sends photons. */
export function choosePhotonSources(
  groups: Groups,
  target: Target,
  hasSpecular: boolean,
): { sources: WeightedSource[]; techniques: number } {
  const irradianceOf = (source: PhotonSource): number => source.intensity / distanceTo(source, target) ** 2;
  const chosen = candidatesIn(groups, hasSpecular).map((group): WeightedSource[] => {
    if (group.length <= FEW) return group.map((source) => ({ source, weight: 1 }));
    const total = sumOf(group.map(irradianceOf));
    if (!hasSpecular || total <= FAINT * sumOf(groups[0].map(irradianceOf))) return [];
    const brightest: PhotonSource[] = [];
    let share = 0;
    for (const source of group.toSorted((a, b) => irradianceOf(b) - irradianceOf(a))) {
      if (brightest.length === MOST || share >= SHARE.enough) break;
      brightest.push(source);
      share += irradianceOf(source) / total;
    }
    const weight = Math.min(FEW / brightest.length, 1);
    return share < SHARE.least ? [] : brightest.map((source) => ({ source, weight }));
  });
  return { sources: chosen.flat(), techniques: sumOf(chosen.map((group, bit) => (group.length > 0 ? 2 ** bit : 0))) };
}
