// The frame round the views of a station or a hub: who is calling, which language, and whether the server answers.

import { button, fill, h, icon, redraw } from './dom.js';
import { language, locale, say, switchLanguage } from './language.js';
import { signInCard, signOut } from './signin.js';
import { Refusal, takeToken } from './station.js';

/**
 * @import { Child } from './dom.js'
 * @import { Word } from './language.js'
 * @import { Context } from './main.js'
 */

/** @typedef {{lost: Word, lostText: Word, noToken: Word, command: string}} Owner What is said of whoever serves the page. */

const [top, main] = ['top', 'view'].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const lost = /** @type {HTMLDialogElement} */ (document.getElementById('lost'));

/** @template Now What a view is updated with. */
export class Frame {
  /** Counts the times that contact was lost, after which anything may have changed. */
  breaks = 0;
  /** @type {{key: string, view: {element: HTMLElement, update: (now: Now) => Promise<void>}, ending: AbortController} | undefined} */
  #current;
  #refresh;
  #owner;

  /**
   * @param {() => Promise<void>} refresh
   * @param {Owner} owner
   */
  constructor(refresh, owner) {
    this.#refresh = refresh;
    this.#owner = owner;
  }

  start() {
    const arrive = () => {
      takeToken();
      this.#refresh();
    };
    lost.addEventListener('cancel', (event) => event.preventDefault());
    window.onhashchange = arrive;
    arrive();
  }

  /**
   * @param {string} title
   * @param {Word[]} tabs
   * @param {Word} chosen
   * @param {Caller} caller
   * @param {unknown} facts All that the rest depends on.
   * @param {() => Child[]} rest
   */
  showTop(title, tabs, chosen, caller, facts, rest) {
    document.documentElement.lang = locale();
    document.title = `${say(chosen)} · ${title}`;
    redraw(top, [language(), title, chosen, caller, facts], () => [
      h('span', 'brand wide-only', h('img', { src: '/page/icon.svg', alt: '' }), title),
      h('nav', {}, tabs.map((tab) => h('a', { id: `to-${tab}`, href: `#${tab}`, ariaCurrent: `${tab === chosen}` }, say(tab)))),
      rest(),
      caller.name && Object.assign(button('sign-out', say('sign out'), signOut), { title: caller.name }),
      this.#languageButton(),
    ]);
  }

  /**
   * Updates the view, which is made anew only if it is another.
   * @param {unknown} identity
   * @param {(context: Context) => {element: HTMLElement, update: (now: Now) => Promise<void>}} make
   * @param {Caller} caller
   * @param {string | undefined} query
   * @param {Now} now
   */
  async showView(identity, make, caller, query, now) {
    const key = JSON.stringify([identity, query, language(), caller]);
    if (this.#current?.key !== key) {
      this.#leaveView();
      const ending = new AbortController();
      const context = { caller, query: new URLSearchParams(query), signal: ending.signal, refresh: this.#refresh };
      this.#current = { key, ending, view: make(context) };
      present(key, this.#current.view.element);
    }
    const before = this.breaks;
    await this.#current.view.update(now);
    if (before === this.breaks) uncover();
  }

  /**
   * Hides all that the server has said, since none of it can be vouched for any longer.
   * @param {unknown} failure
   */
  showAbsence(failure) {
    document.documentElement.lang = locale();
    this.breaks++;
    if (failure instanceof Refusal && failure.code === 'unknown_caller') {
      this.#leaveView();
      uncover();
      redraw(top, language(), () => [
        h('span', 'brand grow', h('img', { src: '/page/icon.svg', alt: '' }), 'spectrad'), this.#languageButton(),
      ]);
      present(language(), signInCard(failure, this.#refresh, this.#owner));
    } else if (!lost.open) {
      fill(lost, icon('lost'), h('h2', {}, say(this.#owner.lost)), h('p', {}, say(this.#owner.lostText)));
      lost.showModal();
      document.body.classList.add('cut-off');
    }
  }

  #leaveView() {
    this.#current?.ending.abort();
    this.#current = undefined;
    for (const dialog of document.querySelectorAll('dialog:not(#lost)')) dialog.remove();
  }

  #languageButton() {
    return button('language', language() === 'zh' ? 'English' : '中文', () => {
      switchLanguage();
      this.#refresh();
    });
  }
}

/**
 * @param {string} key
 * @param {HTMLElement} element
 */
function present(key, element) {
  redraw(main, key, () => [element]);
  /** @type {HTMLElement?} */ (element.querySelector('[autofocus]'))?.focus();
}

function uncover() {
  document.body.classList.remove('cut-off');
  lost.close();
}
