// For `npm install -g GIT_URL`, npm runs this in a temporary clone in which it has installed nothing.
import { execSync } from 'node:child_process';
import fs from 'node:fs';

if (!fs.existsSync('node_modules/tsx')) {
  if (process.env.npm_config_global === 'true' && process.env.npm_config_install_links !== 'true') {
    console.error('Add --install-links to this command. Without it, npm links to a folder that it then deletes.');
    process.exit(1);
  }
  execSync('npm ci --global=false --prefix . --ignore-scripts --include=dev', { stdio: 'inherit' });
}
