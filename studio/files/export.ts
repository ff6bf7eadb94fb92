import { signal } from '@preact/signals';
import type { SaveOptions } from 'isolith';
import { hasFaultyCode } from '../state/faulty-code.ts';
import { ask, messageOf, notify, runTask, type TaskControl } from '../state/notices.ts';
import { currentScene, project, unfinished } from '../state/project.ts';
import { deviceChoice } from '../viewport/draw-loop.ts';
import { type Bundle, bundleOf, stemOf } from './bundle.ts';
import { saveToDisk } from './disk-file.ts';
import { inBackground, writeInBackground } from './in-background.ts';
import type { Output, Shots } from './jobs.ts';
import { link } from './link.ts';
import { download } from './pick.ts';
import { untilSettled, withComments } from './scene-text.ts';

export interface ExportRequest {
  readonly extension: string;
  readonly options?: SaveOptions;
  /** Set for pictures. */
  readonly shots?: Shots;
  /** What is known to be lost before the file is made. */
  readonly losses?: readonly string[];
}

/** Files that are still only in memory. */
export interface Made extends Output {
  readonly losses: readonly string[];
}

const UNAPPLIED = 'Text in the JSON pane that has not been applied';
const FAULTY = 'Text in the code pane that has a mistake';

const namesFiles = async ({ text }: Bundle): Promise<boolean> => (await text.text()).includes('"src":');

async function asText(name: string, bundle: Bundle, control: TaskControl): Promise<Output> {
  const text = new Blob([await withComments(await bundle.text.text(), control)]);
  if (await namesFiles(bundle)) return inBackground('zip', { name, bundle: { ...bundle, text } }, control);
  return { files: [[name, text]] };
}

async function currentBundle(control: TaskControl): Promise<Bundle> {
  await untilSettled();
  return bundleOf(project.peek(), control);
}

async function make(request: ExportRequest, bundle: Bundle, control: TaskControl): Promise<Made> {
  const { extension, shots } = request;
  const unapplied = [...(unfinished.peek() ? [UNAPPLIED] : []), ...(hasFaultyCode.peek() ? [FAULTY] : [])];
  const losses = [...(request.losses ?? []), ...unapplied];
  const [name, device] = [stemOf(project.peek().name) + extension, deviceChoice];
  if (shots) return { ...(await inBackground('shoot', { ...shots, name, bundle, device }, control)), losses };
  if (extension === '.json') return { ...(await asText(name, bundle, control)), losses };
  const options = { ...request.options, time: currentScene().time, device };
  const { dropped, warnings, ...output } = await writeInBackground({ name, bundle, options }, control);
  const found = [...dropped, ...warnings].map((text) => text.replace(`${name}: `, ''));
  return { ...output, losses: [...losses, ...found.map((text) => text.replace(/^./, (first) => first.toUpperCase()))] };
}

function hand({ files, report }: Output): void {
  const triangles = report?.triangles;
  for (const file of files) download(...file);
  notify(
    `Exported ${files.map(([name]) => name).join(', ')}${triangles ? `: ${triangles.toLocaleString('en')} triangles` : ''}.`,
  );
}

/** An export that is made in memory, to see what it holds. Nothing is written until `exportFile` takes it over. */
export class Trial {
  readonly progress = signal(0);
  readonly made = signal<Made | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  readonly controller = new AbortController();
  /** The task that has taken it over. */
  owner?: TaskControl;
  #result?: Promise<Made>;

  constructor(readonly request: ExportRequest) {}

  start(): Promise<Made> {
    if (this.#result) return this.#result;
    const control = {
      signal: this.controller.signal,
      onProgress: (done: number): void => {
        this.progress.value = done;
        this.owner?.onProgress(done);
      },
      onWarning: (message: string) => this.owner?.onWarning(message),
    };
    this.#result = currentBundle(control).then((bundle) => make(this.request, bundle, control));
    this.#result.then(
      (made) => (this.made.value = made),
      (error) => (this.failure.value = messageOf(error)),
    );
    return this.#result;
  }

  abandon(): void {
    if (!this.owner) this.controller.abort();
  }
}

/** Finishes a trial and downloads it. If it loses more than the user has been `told`, it asks first. */
export async function exportFile(trial: Trial, told: readonly string[] = []): Promise<void> {
  const name = stemOf(project.peek().name) + trial.request.extension;
  const finish = (owner: TaskControl): Promise<Made> => Object.assign(trial, { owner }).start();
  const made = await runTask(`Exporting ${name}`, finish, trial.controller);
  if (!made || trial.controller.signal.aborted) return;
  const isKnown = made.losses.every((loss) => told.includes(loss));
  const text = `These are left out of ${name}, or changed in it.`;
  if (isKnown || (await ask('Export it?', text, ['Cancel', 'Export anyway'], made.losses)) === 'Export anyway')
    hand(made);
}

/** Writes back to the file on disk, or else downloads one file that holds everything. */
export const save = (): Promise<unknown> =>
  link.peek()?.isWritable
    ? saveToDisk()
    : runTask('Saving', async (control) => {
        const bundle = await currentBundle(control);
        const made = await make({ extension: (await namesFiles(bundle)) ? '.isolith' : '.json' }, bundle, control);
        control.signal.throwIfAborted();
        hand(made);
        if (made.losses.length > 0) control.onWarning(`Left out or changed: ${made.losses.join('; ')}`);
      });
