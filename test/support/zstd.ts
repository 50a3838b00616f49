/** One zstd frame whose blocks hold their bytes as they are. A block `{ byte, times }` is one byte repeated. */
export function frame(...blocks) {
  const encoded = blocks.map((block, index) => {
    const bytes = block.times ? Buffer.from(block.byte) : Buffer.from(block);
    const header = Buffer.alloc(3);
    header.writeUIntLE(
      ((block.times ?? bytes.length) << 3) | (block.times ? 2 : 0) | +(index === blocks.length - 1),
      0,
      3,
    );
    return Buffer.concat([header, bytes]);
  });
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), ...encoded]);
}
