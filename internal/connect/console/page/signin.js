import { form } from './dialogs.js';
import { h, icon, labelled, textInput } from './dom.js';
import { say } from './language.js';
import { routes } from './routes.js';
import { call } from './station.js';

/**
 * What is shown instead of the console to somebody whom the station does not know.
 * @param {import('./station.js').Refusal} refusal
 * @param {() => Promise<void>} signedIn
 * @param {import('./frame.js').Owner} owner
 */
export function signInCard(refusal, signedIn, owner) {
  if (!refusal.headers.get('WWW-Authenticate')?.includes('login')) {
    return h('section', 'card gate stack', icon('warning'), h('h2', {}, say('no token')), h('p', {}, say(owner.noToken)),
      h('code', {}, owner.command));
  }
  const name = textInput('user', { required: true, autocomplete: 'username', autofocus: true });
  const password = textInput('password', { required: true, type: 'password', autocomplete: 'current-password' });
  return h('section', 'card gate', h('h2', {}, say('sign in')), form([labelled(say('user'), name), labelled(say('password'), password)],
    [h('button', { id: 'sign-in', className: 'primary' }, say('sign in'))], async () => {
      const typed = { name: name.value, password: password.value };
      password.value = '';
      const { session } = await call(routes.signIn, typed);
      sessionStorage.setItem('session', session);
      await signedIn();
    }));
}

export async function signOut() {
  try {
    await call(routes.signOut, {});
  } finally {
    sessionStorage.removeItem('session');
    location.reload();
  }
}
