// The scene as the user's own text: their comments and layout, with today's values. Whatever is typed becomes a step
// of the scene's history, valid or not.
import { batch, computed, signal } from '@preact/signals';
import { loadAssets, Scene, type SceneDocument, SceneError, type SceneNode, stringifySceneInTurns } from 'isolith';
import { runTask, type TaskControl } from '../state/notices.ts';
import {
  changeProject,
  currentScene,
  edit,
  edits,
  isFreeToEdit,
  type Project,
  project,
  replaceWithText,
  shown,
  untilFreeToEdit,
} from '../state/project.ts';
import { dependOn } from '../state/watch.ts';
import { messageOf } from '../state/wording.ts';
import { type Basis, editedNodesOf, nodesOf, originsOf, type Unfinished } from '../state/writing.ts';
import { rewritten, sceneFromText } from './large-text.ts';
import { refuseStreamed } from './streamed.ts';

const TYPING_MILLISECONDS = 200;
/** Typing after a longer pause is a new step of the history. */
const STEP_MILLISECONDS = 1000;

/** Typing that has not paused yet. */
const typing = signal<{ read(): string; readonly timer: ReturnType<typeof setTimeout> } | undefined>(undefined);
/** Set while text is on its way to the scene. Later text takes its place. */
const applying = signal<AbortController | undefined>(undefined);

export const isTyping = computed(() => typing.value !== undefined);
/** Whether the pane has text that the project does not have yet. */
export const isApplying = computed(() => isTyping.value || applying.value !== undefined);

/** All that the pane's text is made from. */
type PaneState = readonly [SceneDocument, Project['source'], Project['unfinished']];

const stateNow = ({ scene, source, unfinished } = project.peek()): PaneState => [scene.document, source, unfinished];
const isSameState = (a: PaneState, b?: PaneState): boolean => a.every((part, index) => part === b?.[index]);

let lastState: PaneState | undefined;
/** Changes when the pane's text may have to. */
export const paneState = computed(() => {
  dependOn(shown);
  if (!isSameState(stateNow(), lastState)) lastState = stateNow();
  return lastState;
});

/** What the text in the pane was last in step with. */
let pane: { readonly state?: PaneState; readonly basis: Basis } = { basis: { plain: '' } };
let step = { merge: {}, typedAt: -Infinity };
let lastApplied = Promise.resolve();
/** Voxels that typing last took out of a project. They may be pasted back. */
const cutVoxels = new WeakMap<Project, readonly SceneNode[]>();

export function isPaneStale(): boolean {
  const { unfinished } = project.peek();
  return unfinished ? unfinished !== pane.state?.[2] : !isSameState(stateNow(), pane.state);
}

/** The user's text is never replaced by a rewritten one, so undoing a deletion brings its comments back too. */
export async function withComments(plain: string, control: TaskControl): Promise<string> {
  const { scene, source, sourceNodes } = project.peek();
  return source === undefined ? plain : rewritten(source, plain, originsOf(scene, sourceNodes), control);
}

export const plainText = (scene: Scene, signal?: AbortSignal): Promise<string> =>
  stringifySceneInTurns(scene, { standIns: true, signal });

/** The pane calls `onShown` if it shows the text. */
export async function paneText(control: TaskControl): Promise<{ text: string; fault?: Unfinished; onShown(): void }> {
  const [{ scene, unfinished: fault }, state] = [project.peek(), stateNow()];
  const basis = fault?.basis ?? { nodes: nodesOf(scene), plain: await plainText(scene, control.signal) };
  const onShown = (): void => {
    pane = { state, basis };
  };
  return { text: fault?.text ?? (await withComments(basis.plain, control)), fault, onShown };
}

function donorOf(current: Project): Scene {
  const { document, worlds } = current.scene;
  const cut = cutVoxels.get(current)?.filter((node) => !worlds.includes(Object(node).world)) ?? [];
  return cut.length > 0 ? new Scene({ ...document, objects: [...cut, ...document.objects] }) : current.scene;
}

function noteCutVoxels(current: Project, { worlds }: Scene): void {
  if (worlds.length >= current.scene.worlds.length) return;
  const holders = nodesOf(current.scene).flatMap(({ node }) => ('world' in node ? node : []));
  // What they name or join may go too.
  cutVoxels.set(
    current,
    holders.map(({ material, op, blend, chamfer, ...node }) => node as SceneNode),
  );
}

interface Reading {
  readonly parsed: Scene;
  /** Of the text, and of the scene as it is now. */
  readonly plain: string;
  readonly now: string;
}

async function read(text: string, current: Project, control: TaskControl): Promise<Reading> {
  const { name, scene, assets } = current;
  const parsed = await sceneFromText(text, name, control);
  await loadAssets(parsed, { ...control, files: assets, assetsFrom: donorOf(current) });
  refuseStreamed(parsed);
  const plain = await plainText(parsed, control.signal);
  for (;;) {
    const [{ document }, now] = [scene, await plainText(scene, control.signal)];
    await untilFreeToEdit();
    control.signal.throwIfAborted();
    if (document === scene.document) return { parsed, plain, now };
  }
}

type Fault = Omit<Unfinished, 'text' | 'basis'>;
type Side = 'text' | 'scene';

const CONFLICT: Fault = { cause: 'conflict', message: 'The scene has later edits, which this text lacks.' };

function faultOf(error: unknown, { aborted }: AbortSignal): Fault {
  if (aborted) return { cause: 'cancelled', message: 'Cancelled. The scene is as it was.' };
  return error instanceof SceneError
    ? { cause: 'fault', message: error.reason, location: error.location }
    : { cause: 'fault', message: messageOf(error) };
}

/** Whose values stay, if only one of the two has changed. */
function sideOf({ plain, now }: Reading, basis: Basis): Side | undefined {
  if (plain === now || now === basis.plain) return 'text';
  return plain === basis.plain ? 'scene' : undefined;
}

function commit(text: string, outcome: Reading | Fault, basis: Basis, merge: unknown, chosen?: Side): void {
  const [current, options] = [project.peek(), { label: 'Edit JSON', merge }];
  const { scene } = current;
  const record = (changes: Parameters<typeof changeProject>[0]) =>
    scene.transact(() => changeProject(changes), options);
  const side = 'parsed' in outcome ? (sideOf(outcome, basis) ?? chosen) : undefined;
  if (!('parsed' in outcome) || !side) {
    const unfinished = { text, basis, ...('parsed' in outcome ? CONFLICT : outcome) };
    if (text === current.unfinished?.text) {
      // Only the verdict is new.
      current.unfinished = unfinished;
      shown.value = { document: scene.document };
      edits.value++;
    } else record({ unfinished });
    pane = { state: stateNow(), basis };
  } else if (side === 'scene') {
    record({ source: text, sourceNodes: editedNodesOf(outcome.plain, basis), unfinished: undefined });
    pane = { basis };
  } else {
    if (outcome.plain !== outcome.now) {
      noteCutVoxels(current, outcome.parsed);
      replaceWithText(outcome.parsed.document, text, options);
    } else if (text !== current.source || current.unfinished) {
      record({ source: text, sourceNodes: nodesOf(scene), unfinished: undefined });
    }
    pane = { state: stateNow(), basis: { plain: outcome.plain, nodes: nodesOf(scene) } };
  }
}

/** Makes the scene what the text says. Calls with one `merge` are one step of the history. */
function apply(text: string, basis: Basis, merge?: unknown, chosen?: Side): Promise<void> {
  const [current, own] = [project.peek(), new AbortController()];
  const attempt = (control: TaskControl) => read(text, current, control).catch((error) => faultOf(error, own.signal));
  applying.peek()?.abort();
  applying.value = own;
  lastApplied = runTask('Applying the JSON', attempt, own).then(async (outcome) => {
    await untilFreeToEdit();
    if (applying.peek() !== own) return;
    batch(() => {
      applying.value = undefined;
      if (outcome && current === project.peek()) commit(text, outcome, basis, merge, chosen);
    });
  });
  return lastApplied;
}

function applyTyped(): void {
  const typed = typing.peek();
  if (!typed) return;
  clearTimeout(typed.timer);
  batch(() => {
    typing.value = undefined;
    apply(typed.read(), pane.basis, step.merge);
  });
}

/** The pane calls this for each keystroke. `read` is called when the typing pauses. */
export function typeText(read: () => string): void {
  const now = performance.now();
  step = { merge: now - step.typedAt > STEP_MILLISECONDS ? {} : step.merge, typedAt: now };
  clearTimeout(typing.peek()?.timer);
  typing.value = { read, timer: setTimeout(applyTyped, TYPING_MILLISECONDS) };
}

/** Applies what has been typed at once, and ends its step. */
export function endTyping(): void {
  applyTyped();
  step.typedAt = -Infinity;
}

/** Tries the unfinished text again. In a conflict, `chosen` says whose values stay. */
export async function applyUnfinished(chosen?: Side): Promise<void> {
  await untilSettled();
  const { unfinished } = project.peek();
  if (unfinished) await apply(unfinished.text, unfinished.basis, undefined, chosen);
}

export async function discardUnfinished(): Promise<void> {
  await untilSettled();
  if (project.peek().unfinished) edit('Discard JSON', () => changeProject({ unfinished: undefined }));
}

/** Text from a draft or a file, to open a project with. `applyUnfinished` then finds what is wrong with it. */
export const unread = (text: string, basis: Basis): Unfinished => ({
  text,
  basis,
  cause: 'fault',
  message: 'Reading…',
});

/** The code pane's text, while it is being checked. */
export const codeOnItsWay = new Set<Promise<void>>();

/** Waits for text and edits that are on their way to the scene, which a save must not leave out. */
export async function untilSettled(): Promise<void> {
  await Promise.all(codeOnItsWay);
  await untilFreeToEdit();
  while (isApplying.peek()) {
    endTyping();
    await lastApplied;
    await untilFreeToEdit();
  }
}

/** Typing comes first, so that it is what Undo takes back. */
export async function undoOrRedo(way: 'undo' | 'redo'): Promise<void> {
  if (isApplying.peek()) await untilSettled();
  if (isFreeToEdit()) currentScene()[way]();
}
