// The main thread's time in Studio. It needs `npm run build`.
import { launchBrowser, launchOnHardware } from '../../scripts/chromium.ts';
import { FRAME_WORKLOADS } from '../studio/frames.ts';
import { longestTask, SITTINGS, stepsOf } from '../studio/long-work.ts';
import { withStudio } from '../studio/page.ts';
import type { Suite } from '../suite.ts';

const studio: Suite = async (context) => {
  const isHardware = context.device.info.accelerated;
  const browser = await (isHardware ? launchOnHardware() : launchBrowser());
  try {
    for (const { work, measure, ...opening } of FRAME_WORKLOADS.filter(({ work }) => context.wants(work))) {
      await withStudio(browser, { ...opening, isHardware }, async (page) =>
        context.report({ work, ...(await measure(page)) }),
      );
    }
    for (const sitting of SITTINGS.filter(({ name }) => context.wants(name))) {
      await withStudio(browser, { scene: {}, isHardware }, async (page, folder) => {
        const path = await sitting.file(folder, context);
        for (const [step, act] of path ? stepsOf(sitting, path) : []) {
          context.report({ work: `${sitting.name}: ${step}`, ...(await longestTask(browser, page, act)) });
        }
      });
    }
  } finally {
    await browser.close();
  }
};

export default studio;
