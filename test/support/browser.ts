import { chromium } from 'playwright-core';
import which from 'which';

export const startChromium = () =>
  chromium.launch({
    executablePath: which.sync('chromium'),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
  });

/** The address that a running `--ui` prints. */
export const uiAddress = (running) =>
  new Promise((resolve, reject) => {
    let printed = '';
    running.stderr.on('data', (text) => {
      printed += text;
      const address = /UI is at (\S+)\n/.exec(printed)?.[1];
      if (address) resolve(address);
    });
    running.once('exit', () => reject(new Error(printed)));
  });
