// The viewers of a page share one device, and with it their compiled kernels and CPU threads.
import type { DeviceKind } from '../device/choose.ts';
import type { Device } from '../device/device.ts';
import { openDevice } from '../device/open.ts';

/** A device outlives its last viewer by this long, so that the next file does not compile everything again. */
const LINGER_MILLISECONDS = 1000;

interface Share {
  readonly device: Promise<Device>;
  /** Each is told if the device is lost. */
  readonly borrowers: Set<() => void>;
  closing?: ReturnType<typeof setTimeout>;
}

const shares = new Map<DeviceKind, Share>();

function retire(kind: DeviceKind, share: Share): void {
  if (shares.get(kind) === share) shares.delete(kind);
}

function open(kind: DeviceKind): Share {
  const share: Share = { device: openDevice({ kind }), borrowers: new Set() };
  shares.set(kind, share);
  share.device.then(
    async (device) => {
      await device.lost;
      retire(kind, share);
      for (const onLoss of share.borrowers) onLoss();
    },
    () => retire(kind, share),
  );
  return share;
}

/** The page's device of this kind, or a new one if that was lost. */
export async function borrowDevice(
  kind: DeviceKind,
  onLoss: () => void,
): Promise<{ device: Device; giveBack(): void }> {
  const share = shares.get(kind) ?? open(kind);
  share.borrowers.add(onLoss);
  clearTimeout(share.closing);
  const device = await share.device;
  function giveBack(): void {
    if (!share.borrowers.delete(onLoss) || share.borrowers.size > 0) return;
    share.closing = setTimeout(() => {
      retire(kind, share);
      device.dispose();
    }, LINGER_MILLISECONDS);
  }
  return { device, giveBack };
}
