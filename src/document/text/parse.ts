import { SceneError, within } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { TERRAIN_DEFAULTS } from '../../geometry/voxel/terrain/settings.ts';
import { attachCompiler } from '../assets/attach-compiler.ts';
import { loadFontFor } from '../assets/load-font.ts';
import { leavesOf, type SceneDocument } from '../model/document.ts';
import { Census } from '../schema/census.ts';
import { checkDocument } from '../schema/check-settings.ts';
import { locate, parseJsonc } from './jsonc.ts';

export function checkTextLength(length: number): void {
  if (length <= LIMITS.sceneTextBytes) return;
  throw new SceneError(`the scene's text is past the limit of ${LIMITS.sceneTextBytes / 1e6} MB.`);
}

/** A few lines of text can ask for any amount of land, so all of it is counted before any is generated. */
function checkTerrainLimits(document: SceneDocument): void {
  const terrains = leavesOf(document).filter((leaf) => leaf.type === 'terrain');
  const sizes = terrains.filter(({ endless }) => !endless).map(({ size = TERRAIN_DEFAULTS.size }) => size);
  const cells = sizes.reduce((sum, [width, height, depth]) => sum + width * height * depth, 0);
  checkAmount(terrains.length, LIMITS.terrains, 'terrain nodes');
  checkAmount(terrains.length - sizes.length, LIMITS.endlessTerrains, 'endless terrains');
  checkAmount(cells, LIMITS.terrainCells, 'cells of terrain');
}

function checkAmount(amount: number, limit: number, what: string): void {
  if (amount <= limit) return;
  const [asked, most] = [amount, limit].map((value) => value.toLocaleString('en'));
  throw new SceneError(`the scene has ${asked} ${what}, and the limit is ${most}.`, ['objects']);
}

/** Reads and checks a scene's text, without loading the files that it names. */
export function parseDocument(source: string, file?: string): SceneDocument {
  if (typeof source !== 'string') {
    throw new SceneError('expected the text of a scene. "new Scene" takes an object, and "load" takes bytes.');
  }
  checkTextLength(source.length);
  const value = parseJsonc(withoutBom(source), file);
  return locating(source, file, () => {
    const document = checkDocument(value);
    const census = new Census(document);
    within(['objects'], () => census.ofList(document.objects));
    checkTerrainLimits(document);
    return document;
  });
}

/** `parseDocument` that also checks custom shapes, so that a mistake in their WGSL gets its place in the text. */
export async function readDocument(source: string, file?: string): Promise<SceneDocument> {
  const parsed = parseDocument(source, file);
  // Text can be checked only with its font.
  if (await loadFontFor(parsed)) return readDocument(source, file);
  const document = await attachCompiler(parsed);
  return document === parsed ? parsed : locating(source, file, () => checkDocument(document));
}

const withoutBom = (source: string): string => source.replace(/^\ufeff/, '');

function locating(source: string, file: string | undefined, check: () => SceneDocument): SceneDocument {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof SceneError)) throw error;
    throw new SceneError(error.reason, error.path, locate(withoutBom(source), error.path, file), error);
  }
}
