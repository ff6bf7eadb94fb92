import { Cpu } from 'lucide-preact';
import { toolName } from '../state/workspace.ts';
import { TOOLS } from '../tools/index.ts';
import { deviceChoice, drawStatus } from '../viewport/draw-loop.ts';
import { travel } from '../viewport/view.ts';

const TRAVEL_HINTS = {
  orbit: undefined,
  fly: 'W A S D to fly, Q and E for down and up, Shift to hurry. Drag to look. 1 goes back to orbiting.',
  walk: 'W A S D to walk, Space to jump, Shift to run. Drag to look. 1 goes back to orbiting.',
};

function Figures() {
  if (!drawStatus.value) return <span>Starting the renderer…</span>;
  const { device, frame, milliseconds, bytes } = drawStatus.value;
  const progress =
    frame.samples > 0
      ? `${frame.converged ? 'Final' : 'Refining'} · ${frame.samples} samples`
      : frame.converged
        ? 'Final'
        : 'Preview';
  return (
    <>
      <span>{progress}</span>
      <span class="roomy" title="Pixels traced">
        {frame.width} × {frame.height}
      </span>
      <span title="Time a frame">{milliseconds.toFixed(1)} ms</span>
      <span title="Memory for the scene and the picture">{Math.ceil(bytes / 2 ** 20)} MiB</span>
      {device.kind === 'cpu' ? (
        <span
          class="badge"
          title={`Drawing with ${device.name}. A browser with WebGPU and a graphics card is much faster.`}
        >
          <Cpu /> {deviceChoice === 'cpu' ? '' : 'No WebGPU: '}CPU at a lower resolution
        </span>
      ) : (
        <span title={device.name}>WebGPU</span>
      )}
    </>
  );
}

export const StatusBar = () => (
  <footer class="status-bar">
    <span class="hint">{TRAVEL_HINTS[travel.value] ?? TOOLS[toolName.value].hint}</span>
    <Figures />
  </footer>
);
