// Keeps the project and the file that `isolith studio` was given in step.

import { load, Scene } from 'isolith';
import pLimit from 'p-limit';
import { ask, notify, question, report, runTask, type TaskControl } from '../state/notices.ts';
import {
  currentScene,
  edits,
  editUnderWay,
  gesture,
  type Project,
  project,
  replaceWithText,
  unfinished,
} from '../state/project.ts';
import { shows } from '../state/workspace.ts';
import { withSource } from '../state/writing.ts';
import { storeAgain, tieOfDraft } from './autosave.ts';
import { textOf } from './bundle.ts';
import { type Draft, listDrafts } from './drafts.ts';
import {
  type DiskFile,
  diskTrouble,
  fetchFile,
  fetchState,
  hasUnsavedChanges,
  isServedWithFile,
  type Link,
  lineageAt,
  link,
  putFile,
  saved,
} from './link.ts';
import { loadBundle } from './load-bundle.ts';
import { openDraft, show } from './open.ts';
import { readProject } from './read-files.ts';
import { type Contents, contentsFor, extrasOnDisk } from './save-contents.ts';
import { applyUnfinished, plainText, unread, untilSettled } from './scene-text.ts';

const POLL_MILLISECONDS = 500;

/** A revision that the user has already been told about. */
let seenRevision: string | undefined;

const linkOf = ({ id, name, isText, isWritable, isMissing, revision, paths }: DiskFile): Link => ({
  id,
  name,
  isText,
  isWritable,
  isMissing,
  revision,
  paths,
});

async function projectOf(file: DiskFile, control: TaskControl): Promise<Project> {
  const { name, main, assets, warnings } = file;
  for (const warning of warnings) control.onWarning(warning);
  // These may hold many shapes, whose text only a worker should read.
  if (/\.(m?[jt]s|isolith)$/i.test(name)) return { ...(await readProject({ 'scene.isolith': main }, control)), name };
  if (!file.isText) return { name, scene: await load(main, { ...control, name: 'scene.isolith' }), assets: {} };
  const text = await textOf(name, main);
  return withSource(await loadBundle(name, { text: main, assets }, { ...control, onWarning() {} }), text);
}

/** An empty scene, with the text to mend. Text that cannot be decoded is not opened, since saving it would damage it. */
async function faultyProjectOf({ name, main }: DiskFile): Promise<Project> {
  const scene = new Scene();
  return { name, scene, assets: {}, unfinished: unread(await textOf(name, main), { plain: await plainText(scene) }) };
}

const asItIsNow = () => ({ revision: currentScene().revision, isWhole: true });

function tieTo(linked: Link, onDisk: typeof saved.value): void {
  link.value = linked;
  saved.value = onDisk;
  diskTrouble.value = seenRevision = undefined;
}

/** Opens a draft, which goes on as changes to the served file if it began as that. */
async function restore(draft: Draft, file: DiskFile | undefined): Promise<boolean> {
  if (!(await openDraft(draft.id))) return false;
  if (file && file.id === draft.file?.id) {
    tieTo({ ...linkOf(file), ...tieOfDraft() }, undefined);
    notify(`Restored changes to ${file.name} that were not saved.`);
  } else if (draft.file) notify(`${draft.name} is not being served, so Save downloads a copy.`, 'warning');
  return true;
}

/** Gives whether it opened. */
export const resumeDraft = (draft: Draft): Promise<boolean | undefined> =>
  runTask('Opening autosaved work', async ({ signal }) => {
    const file = draft.file && isServedWithFile ? await fetchFile(signal).catch(report) : undefined;
    signal.throwIfAborted();
    return restore(draft, file ?? undefined);
  });

/** Opens the file, with any changes to it that were autosaved and never saved. Gives whether it did. */
export const openDiskFile = (preferredDraft?: string): Promise<boolean | undefined> =>
  runTask('Opening the file', async (control) => {
    const file = await fetchFile(control.signal);
    const drafts = (await listDrafts().catch(() => [])).filter((draft) => draft.file?.id === file.id);
    const draft = drafts.find(({ id }) => id === preferredDraft) ?? drafts[0];
    if (draft && (await restore(draft, file))) return true;
    if (!(await show(await (file.fault ? faultyProjectOf(file) : projectOf(file, control))))) return false;
    tieTo({ ...linkOf(file), lineage: lineageAt(0) }, asItIsNow());
    if (file.fault) {
      shows.text.value = true;
      report(file.fault);
      await applyUnfinished();
    }
    return true;
  });

/** Takes the file as it is now, as a step that Undo takes back. */
const reload = (linked: Link): Promise<unknown> =>
  runTask('Reloading the file', async (control) => {
    const [current, before] = [project.peek(), edits.peek()];
    const file = await fetchFile(control.signal, linked);
    // The next look at the disk says so.
    if (file.isMissing) return;
    seenRevision = file.revision;
    if (file.fault) throw Object.assign(new Error(), file.fault);
    const { scene, assets, source } = await projectOf(file, control);
    await untilSettled();
    if (linked !== link.peek() || before !== edits.peek()) {
      // The next look at the disk then asks what to do.
      seenRevision = undefined;
      return;
    }
    Object.assign(current.assets, assets);
    replaceWithText(scene.document, source, { label: 'Reload' });
    tieTo({ ...linkOf(file), lineage: lineageAt(0) }, asItIsNow());
  });

function askAboutConflict<const Mine extends string>(name: string, mine: Mine, lost: readonly string[] = []) {
  const text = 'You have changes here that are not in the file. Undo takes a reload back.';
  const more = lost.length > 0 ? ' Overwriting loses the newer voxels, and:' : '';
  return ask(`${name} has changed on disk`, text + more, ['Reload from disk', mine], lost);
}

async function lookAtDisk(): Promise<void> {
  const known = link.peek();
  const state = known && (await fetchState(known).catch(() => undefined));
  if (!known || known !== link.peek()) return;
  const linked = state && state.isWritable !== known.isWritable ? { ...known, isWritable: state.isWritable } : known;
  link.value = linked;
  if (!state || state.revision === linked.revision) {
    diskTrouble.value = state ? undefined : 'unreachable';
    return;
  }
  diskTrouble.value = state.isMissing ? 'missing' : 'changed';
  if (state.revision === seenRevision) return;
  seenRevision = state.revision;
  if (state.isMissing) {
    notify(`${linked.name} has been moved or deleted. The scene is still here, and Save writes it again.`, 'warning');
    storeAgain();
    return;
  }
  if (hasUnsavedChanges.peek() && (await askAboutConflict(linked.name, 'Keep my changes')) !== 'Reload from disk') {
    return;
  }
  await reload(linked);
}

/** One thing at a time, or a save would look like someone else's change. */
const queue = pLimit(1);

export function watchDiskFile(): void {
  setInterval(() => {
    const isBusy = queue.activeCount > 0;
    if (!isBusy && !document.hidden && !gesture.peek() && !editUnderWay.peek() && !question.peek()) queue(lookAtDisk);
  }, POLL_MILLISECONDS);
}

/** Asks about all that the save would lose, then writes. Gives the file's new revision if it did. */
async function writeBack(linked: Link, contents: Contents, control: TaskControl): Promise<string | undefined> {
  const { name } = linked;
  for (;;) {
    const { revision, isMissing } = await fetchState(linked);
    const isNewer = revision !== linked.revision && !isMissing;
    const carriesExtras =
      isMissing || (!isNewer && contents.lineage !== undefined && contents.lineage === linked.lineage);
    const extras = carriesExtras ? [] : await extrasOnDisk(linked, control);
    const choice = isNewer ? await askAboutConflict(name, 'Overwrite', extras) : 'Overwrite';
    if (choice === 'Reload from disk') await reload(linked);
    if (choice !== 'Overwrite') return undefined;
    const lost = [...contents.dropped, ...(isNewer ? [] : extras)];
    const text = [...contents.warnings, 'Export keeps the file as it is. Saving over it leaves out:'].join(' ');
    if (lost.length > 0 && !(await ask(`Replace ${name}?`, text, ['Replace'], lost))) return undefined;
    control.signal.throwIfAborted();
    const written = await putFile(linked, contents, revision);
    if (written) return written;
  }
}

export const saveToDisk = (): Promise<unknown> =>
  queue(() =>
    runTask('Saving', async (control) => {
      await untilSettled();
      const [linked, reached] = [link.peek(), currentScene().revision];
      if (unfinished.peek()) {
        throw new Error('The JSON pane’s text is not applied, so it was not saved. Mend it or discard it first.');
      }
      if (!linked) return;
      const contents = await contentsFor(linked, control);
      const revision = await writeBack(linked, contents, control);
      if (!revision || link.peek() !== linked) return;
      const isWhole = contents.dropped.length === 0;
      tieTo({ ...linked, revision, isMissing: false, lineage: contents.lineage }, { revision: reached, isWhole });
      // This removes the draft, unless the file lacks something.
      await storeAgain();
      for (const warning of contents.warnings) control.onWarning(warning);
      notify(`Saved ${linked.name}.`);
    }),
  );
