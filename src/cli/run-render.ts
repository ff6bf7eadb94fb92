import { OptionError } from '../node/batch/option-error.ts';
import { withRenderer } from '../node/jobs/job.ts';
import { type RenderFilesOptions, renderFiles } from '../node/jobs/render-files.ts';
import { announcer, BatchReport } from './batch-report.ts';
import { onInterrupt } from './interrupt.ts';
import { tell } from './messages.ts';
import { type RenderFlags, renderOptionsOf } from './render-flags.ts';

interface Flags extends RenderFlags, Pick<RenderFilesOptions, 'checkpoint'> {
  readonly watch?: boolean;
}

async function renderOnce(inputs: string[], flags: Flags, options: RenderFilesOptions): Promise<void> {
  const report = new BatchReport(flags.json);
  const results = await renderFiles(inputs, flags.output, {
    ...renderOptionsOf(flags),
    ...report.callbacks,
    onPlan: announcer(report, 'on'),
    onResume: (input) => report.tell(`Resuming ${input} from its checkpoint.`),
    ...options,
  });
  if (!options.signal?.aborted) report.finish(results, options.interrupt);
}

async function watch(inputs: string[], flags: Flags, interrupt: AbortSignal): Promise<void> {
  const { watchFiles } = await import('../node/batch/watch.ts');
  await withRenderer(flags, ({ device }) =>
    watchFiles(inputs, interrupt, async ({ signal, onFileRead }) => {
      await renderOnce(inputs, flags, { device, signal, interrupt, onFileRead }).catch((error) => {
        // No edit to a file will mend the command line.
        if (error instanceof OptionError || !(error instanceof Error)) throw error;
        tell(`error: ${error.message}`);
      });
      if (!signal.aborted && !interrupt.aborted) tell('Watching for changes. Press Ctrl-C to stop.');
    }),
  );
}

export async function runRender(inputs: string[], flags: Flags): Promise<void> {
  const interrupt = onInterrupt('Stopping.');
  return flags.watch ? watch(inputs, flags, interrupt) : renderOnce(inputs, flags, { interrupt });
}
