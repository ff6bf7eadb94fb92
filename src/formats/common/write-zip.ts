import { Zip, type ZipInputFile } from 'fflate';
import { gzip, joinBytes, viewOf } from '../../base/bytes.ts';
import { tooLargeToWrite } from '../../base/errors.ts';

const DEFLATED = 8;
/** RFC 1952: deflated data lies between a header, which has no optional field here, and its CRC-32 and length. */
const GZIP_BYTES = { header: 10, trailer: 8 };
/** Without Zip64, which not every reader knows. */
const MOST_ENTRY_BYTES = 2 ** 32 - 2;

/** The same contents always give the same archive. Each file is deflated piece by piece, and so is never whole in memory. */
export async function writeZip(files: Record<string, Iterable<Uint8Array>>, signal?: AbortSignal): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  const zip = new Zip((error, part) => {
    if (error) throw error;
    parts.push(part);
  });
  for (const [filename, pieces] of Object.entries(files)) {
    const file: ZipInputFile = { filename, size: 0, crc: 0, compression: DEFLATED, mtime: new Date(2000, 0) };
    function* counted(): Generator<Uint8Array> {
      for (const piece of pieces) {
        signal?.throwIfAborted();
        file.size += piece.length;
        if (file.size > MOST_ENTRY_BYTES) {
          throw tooLargeToWrite(`${filename} would pass a zip entry's 4 GiB.`);
        }
        yield piece;
      }
    }
    const packed = await gzip(counted(), 'fast');
    const end = packed.length - GZIP_BYTES.trailer;
    file.crc = viewOf(packed).getUint32(end, true);
    zip.add(file);
    file.ondata?.(null, packed.subarray(GZIP_BYTES.header, end) as Uint8Array<ArrayBuffer>, true);
  }
  zip.end();
  return joinBytes(parts);
}
