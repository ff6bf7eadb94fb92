// The start and the end of a job, which are the same on one machine and on a farm.

import { extname } from 'node:path';
import * as z from 'zod/mini';
import { version } from '../../../package.json';
import { OptionError } from '../../base/errors.ts';
import {
  abortSignal,
  callback,
  checkOptions,
  defineOptions,
  expecting,
  ignoring,
  type OptionsOf,
  pickOptions,
} from '../../base/options.ts';
import type { DeviceInfo } from '../../device/device.ts';
import { type DeviceChoice, deviceChoice } from '../../device/lease.ts';
import { openDevice } from '../../node/device.ts';
import { pictureFormatOf } from '../../node/pictures/formats.ts';
import { openRenderer } from '../../render/renderer/create-renderer.ts';
import type { Renderer } from '../../render/renderer.ts';
import { Batch, type BatchOptions, batchOptions, type FileResult } from '../batch/batch.ts';
import type { Input } from '../batch/find-inputs.ts';
import { checkReplaceable } from '../batch/outputs.ts';
import { type Destination, destinationOf } from './destination.ts';
import { warnOfIdleOptions } from './idle-options.ts';
import { type JobOptions, jobOptions } from './options.ts';
import { type Plan, withOneCanvas } from './plan.ts';

const CONTACT_SHEET = 'the contact sheet';

const runOptions = defineOptions(batchOptions, deviceChoice, {
  /** Also writes a picture of labelled thumbnails to this path. It needs the optional package sharp. */
  contactSheet: z.string(),
  /** Gets what an input is to become, with every default chosen, before its tracing starts. */
  onPlan: callback<(plan: Plan, device: DeviceInfo) => void>(),
  /** Gets the share of the whole job that is done, from 0 to 1. */
  onProgress: callback<(fraction: number) => void>(),
});

/** The options that have no effect on what the outputs hold. */
export interface RunOptions extends BatchOptions, DeviceChoice, OptionsOf<typeof runOptions> {}

/** One object may serve a farm too. */
const farmKeys = ignoring('tasks', 'keep', 'onSubmit');

export const renderFilesOptions = defineOptions(jobOptions, runOptions, farmKeys, {
  /** Like `signal`, but the picture so far is written. */
  interrupt: abortSignal,
  /** The fewest seconds between checkpoints: 5 by default. `false` neither keeps nor resumes them. */
  checkpoint: expecting<number | false>('seconds or false', (seconds) => seconds === false || seconds >= 0),
  /** Called when an input goes on from a checkpoint. */
  onResume: callback<(input: string) => void>(),
});

/** What to render, on which device, and how to hear of it. */
export interface RenderFilesOptions extends JobOptions, RunOptions, OptionsOf<typeof renderFilesOptions> {}

/** A request that has been checked. */
export interface Job {
  readonly options: JobOptions;
  readonly destination: Destination;
  readonly batch: Batch;
}

async function checkContactSheet(path: string, { destination, batch }: Job): Promise<void> {
  const holdsPixels = ({ linear, still } = destination.format): boolean => !linear && !!still;
  if (!holdsPixels() || !holdsPixels(pictureFormatOf(path))) {
    throw new OptionError(
      `A contact sheet cannot be made of ${extname(destination.template)} files as ${extname(path)}. Use .png, .jpg, .webp or .gif for both.`,
    );
  }
  await (await import('../../node/pictures/sharp.ts')).loadSharp('A contact sheet');
  checkReplaceable(path);
  batch.reserve(path, CONTACT_SHEET);
}

/** Finds all that is wrong with a request before any input is read. */
export async function checkJob(inputs: readonly Input[], output: string, given: JobOptions & RunOptions): Promise<Job> {
  const options = pickOptions(jobOptions, given);
  checkOptions('A job', jobOptions, options, OptionError);
  const destination = destinationOf(output, options);
  warnOfIdleOptions(options, destination, given.onWarning ?? console.warn);
  const job = { options, destination, batch: await Batch.plan(inputs, destination, options.read) };
  await destination.format.check?.();
  if (given.contactSheet) await checkContactSheet(given.contactSheet, job);
  return { ...job, options: await withOneCanvas(job.batch.inputs, options, { signal: given.signal }) };
}

/** Stands for all that shapes an output besides its files. The device counts only where it picks the samples. */
export function recipeOf({ options }: Job, { accelerated }: DeviceInfo): string {
  const picksSamples = options.quality === 'final' && options.samples === undefined;
  return JSON.stringify([version, options, picksSamples && accelerated]);
}

/** A device that is opened here is replaced if it is lost, and closed at the end. */
export async function withRenderer<Result>(
  choice: DeviceChoice,
  use: (renderer: Renderer) => Promise<Result>,
): Promise<Result> {
  const renderer = await openRenderer(openDevice, choice);
  return use(renderer).finally(() => renderer.dispose());
}

/** Writes the contact sheet, if one was asked for. */
export async function finishJob(
  { batch }: Job,
  recipe: string,
  results: FileResult[],
  run: RunOptions,
): Promise<FileResult[]> {
  const { contactSheet, signal } = run;
  const pictured = results.filter(({ status }) => status === 'written' || status === 'skipped');
  if (contactSheet && pictured.length > 0 && !signal?.aborted) {
    await batch.claim(contactSheet, CONTACT_SHEET, recipe, run);
    await (await import('./contact-sheet.ts')).writeContactSheet(contactSheet, pictured);
  }
  return results;
}
