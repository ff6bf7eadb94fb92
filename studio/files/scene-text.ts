// The scene as the user's own text: their comments and layout, with today's values.
import { signal } from '@preact/signals';
import { loadAssets, parseScene, rewriteJson, SceneError, stringifyScene } from 'isolith';
import { messageOf } from '../state/notices.ts';
import { edits, project, replaceDocument } from '../state/project.ts';

export interface Unfinished {
  readonly text: string;
  readonly message: string;
  readonly location?: SceneError['location'];
}

/** Text that the user gave and that is not a valid scene. The scene stays as it last was. */
export const unfinished = signal<Unfinished | undefined>(undefined);

/** The user's text is never replaced by a rewritten one, so undoing a deletion brings its comments back too. */
export function withComments(plain: string): string {
  const { source } = project.peek();
  return source === undefined ? plain : rewriteJson(source, plain);
}

export const sceneText = (): string => withComments(stringifyScene(project.peek().scene, { standIns: true }));

let latest: string | undefined;

/** Makes the scene what the text says. Calls with one `merge` are one step of the history. */
export async function applyText(text: string, merge?: unknown): Promise<void> {
  const current = project.peek();
  const isStale = (): boolean => text !== latest || current !== project.peek();
  latest = text;
  try {
    const parsed = parseScene(text, { assetsFrom: current.scene });
    await loadAssets(parsed, { files: current.assets });
    if (isStale()) return;
    current.source = text;
    unfinished.value = undefined;
    const [before, after] = [current.scene, parsed].map((scene) => stringifyScene(scene, { standIns: true }));
    if (before !== after) replaceDocument(parsed.document, 'Edit JSON', merge);
  } catch (error) {
    if (isStale()) return;
    const fault =
      error instanceof SceneError ? { message: error.reason, location: error.location } : { message: messageOf(error) };
    unfinished.value = { text, ...fault };
  }
  edits.value++;
}
