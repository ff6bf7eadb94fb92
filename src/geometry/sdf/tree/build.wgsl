// Fills the tree a level at a time. A job is 4³ cells, and a cell that splits queues a job for the next level.
import package::geometry::sdf::field::cell_format::{BLOCK_CELLS, CELL};
import package::geometry::sdf::field::step::{KIND, WORD, isSignedDistance, kindOf, sdfGrid, sdfSteps, stepOf};
import package::geometry::sdf::field::tape::wordAt;
import package::math::constants::FAR;
import super::prune::{DRAFT_WORDS, Pruned, keptWord, pruneTape};
import super::pruner::{PruneJob, PrunePass};

var<storage, read_write> sdfTree: array<u32>;
var<storage, read_write> pruneJobs: array<PruneJob>;
// The words of the tree that were asked for, and then the number of jobs on each level.
var<storage, read_write> pruneCounts: array<atomic<u32>>;
var<uniform> prunePass: PrunePass;

// Returns 0 if the tree is full. The cell then makes do with its parent's tape, which is slower and just as right.
fn allocateWords(count: u32) -> u32 {
  let address = atomicAdd(&pruneCounts[0], count);
  return select(0u, address, address + count <= prunePass.capacity);
}

fn firstJobOf(level: u32) -> u32 {
  var first = 0u;
  for (var above = 0u; above < level; above++) {
    first += atomicLoad(&pruneCounts[1u + above]);
  }
  return first;
}

fn blockCell(index: u32) -> vec3u {
  return (vec3u(index) >> vec3u(0u, 2u, 4u)) & vec3u(3u);
}

fn cellAddress(first: u32, strides: vec2u, cell: vec3u) -> u32 {
  return first + cell.x + dot(cell.yz, strides);
}

fn pruneCell(parent: u32, low: vec3f, size: f32) -> u32 {
  let radius = 0.8661 * size + prunePass.slop;
  var destination = 0u;
  var pruned: Pruned;
  var tape = parent;
  loop {
    pruned = pruneTape(parent, low + 0.5 * size, radius, destination);
    if (abs(pruned.distance) > radius + sdfGrid.margin) {
      return select(CELL_EMPTY, CELL_SOLID, pruned.distance < 0.0);
    }
    if (destination != 0u || pruned.peak <= DRAFT_WORDS || pruned.wordCount == pruned.parentCount) {
      break;
    }
    destination = allocateWords(pruned.peak);
    if (destination == 0u) {
      return parent;
    }
  }
  // With nothing to blend with, a shape needs no true distance.
  if (pruned.wordCount == 1u || (pruned.wordCount == 2u && isSignedDistance(keptWord(destination, 1u)))) {
    return keptWord(destination, 0u) | WORD_LAST;
  }

  let shorter = pruned.wordCount < pruned.parentCount;
  var address = destination;
  if (shorter && destination == 0u) {
    address = allocateWords(pruned.wordCount);
  }
  if (shorter && address == 0u) {
    return parent;
  }
  tape = select(parent, CELL_TAPE | address, shorter);
  var smallest = FAR;
  for (var index = 0u; index < pruned.wordCount; index++) {
    var word: u32;
    if (shorter) {
      word = keptWord(destination, index);
      sdfTree[address + index] = word | select(0u, WORD_LAST, index + 1u == pruned.wordCount);
    } else {
      word = wordAt(parent, index);
    }
    smallest = min(smallest, select(FAR, sdfSteps[stepOf(word)].extent, kindOf(word) <= KIND_WARPED));
  }

  let level = prunePass.stage;
  let spareWords = min(f32(pruned.wordCount - 1u), prunePass.mostSpareWords);
  let isFineEnough = spareWords * size <= prunePass.coarseness * smallest;
  if (isFineEnough || level >= sdfGrid.levels) {
    return tape;
  }
  let block = allocateWords(BLOCK_CELLS + 1u);
  if (block == 0u) {
    return tape;
  }
  sdfTree[block + BLOCK_CELLS] = tape;
  let job = firstJobOf(level + 1u) + atomicAdd(&pruneCounts[2u + level], 1u);
  pruneJobs[job] = PruneJob(low, 0.25 * size, tape, block, vec2u(4u, 16u));
  return CELL_BLOCK | block;
}

@compute @workgroup_size(64)
fn pruneLevel(@builtin(global_invocation_id) id: vec3u) {
  let cell = blockCell(id.x);
  let end = firstJobOf(prunePass.stage + 1u);
  for (var index = firstJobOf(prunePass.stage) + id.y; index < end; index += prunePass.rows) {
    let job = pruneJobs[index];
    var word = job.tape;
    if (word != CELL_EMPTY && prunePass.prunes != 0u) {
      word = pruneCell(job.tape, job.low + vec3f(cell) * job.cellSize, job.cellSize);
    }
    sdfTree[cellAddress(job.cells, job.strides, cell)] = word;
  }
}
