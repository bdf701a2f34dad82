// The only module that opens a socket: a local one, in a folder that only this user can enter.
// It carries lines of JSON between the process that hosts a project's watcher and the others.
import { rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';

/** One end of a connection. */
export interface Line<Sent> {
  send(message: Sent): void;
  close(): void;
}

export interface Listener<Sent> {
  broadcast(message: Sent): void;
  close(): void;
}

function lineOver<Sent, Received>(socket: Socket, onMessage: (message: Received) => void): Line<Sent> {
  let unfinished = '';
  socket.setEncoding('utf8');
  socket.on('error', () => {}); // 'close' follows
  socket.on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    for (const line of lines) {
      let message: Received;
      try {
        message = JSON.parse(line) as Received;
      } catch {
        socket.destroy();
        return;
      }
      if (message) onMessage(message);
    }
  });
  return { send: (message) => void socket.write(`${JSON.stringify(message)}\n`), close: () => void socket.destroy() };
}

/** Connects to the host. Undefined if none is listening, or it cannot be reached from here. */
export function dial<Sent, Received>(
  path: string,
  onMessage: (message: Received) => void,
  onClose: () => void,
): Promise<Line<Sent> | undefined> {
  return new Promise((resolve) => {
    const socket = connect({ path });
    const line = lineOver<Sent, Received>(socket, onMessage);
    socket.once('error', () => resolve(undefined));
    socket.once('connect', () => {
      socket.once('close', onClose);
      resolve(line);
    });
  });
}

/** Becomes the host. Gives `taken` if the name is in use, by a living process or a dead one. */
export function listen<Sent, Received>(
  path: string,
  onMessage: (message: Received, line: Line<Sent>) => void,
): Promise<Listener<Sent> | 'taken' | 'unavailable'> {
  const lines = new Set<Line<Sent>>();
  const server = createServer((socket) => {
    const line: Line<Sent> = lineOver<Sent, Received>(socket, (message) => onMessage(message, line));
    lines.add(line);
    socket.once('close', () => lines.delete(line));
  });
  return new Promise((resolve) => {
    server.on('error', (error: NodeJS.ErrnoException) =>
      resolve(error.code === 'EADDRINUSE' ? 'taken' : 'unavailable'),
    );
    server.listen({ path, exclusive: true }, () =>
      resolve({
        broadcast(message) {
          for (const line of lines) line.send(message);
        },
        close() {
          server.close();
          for (const line of lines) line.close();
        },
      }),
    );
  });
}

/** Frees the name that a killed host left behind. */
export function clearName(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // Listening then fails too, and this process watches by itself.
  }
}
