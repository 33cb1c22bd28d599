# Sections of the Debian archive. Model-written from their names, before any text was read or scored.
admin:
  description: System administration, such as users, backups, booting, disks and monitoring
  keywords: [administrat*, backup*, boot*, file system, filesystem, monitoring, partition*]
database:
  description: Database servers, clients and their extensions
  keywords: [database*, sql, postgresql, mysql, mariadb, sqlite, queries]
editors:
  description: Text editors, word processors and their plugins
  keywords: [editor, editors, emacs, vim, editing, syntax highlighting]
electronics:
  description: Circuit design, simulation and microcontrollers
  keywords: [circuit*, electronic*, pcb, verilog, fpga*, microcontroller*, schematic*]
fonts:
  description: Fonts and typefaces
  keywords: [font, fonts, typeface*, truetype, opentype, glyph*]
games:
  description: Computer games, puzzles and their data
  keywords: [game, games, puzzle*, arcade, multiplayer, chess, enemies]
graphics:
  description: Viewing, drawing and converting pictures, photographs and 3D models
  keywords: [image*, photo*, drawing, graphics, jpeg, png, 3d]
hamradio:
  description: Amateur radio and software-defined radio
  keywords: [amateur radio, ham, radio, morse, transceiver*, sdr]
mail:
  description: E-mail servers, readers and spam filters
  keywords: [mail*, email*, smtp, imap, spam, pop3]
math:
  description: Mathematics, algebra and numerical computing
  keywords: [math*, algebra*, numerical, octave, polynomial*, theorem*, matrices]
net:
  description: Networking, such as servers, protocols, routing and chat
  keywords: [network*, protocol*, dns, tcp, ip, vpn, irc, packet*]
science:
  description: Software for biology, chemistry, physics, astronomy and geography
  keywords: [scientific, genom*, molecul*, protein*, sequencing, physics, astronom*]
sound:
  description: Playing, recording and editing audio and music
  keywords: [audio, sound*, music*, midi, mp3, synthesizer*]
text:
  description: Dictionaries, spelling checkers and tools that convert documents
  keywords: [dictionar*, spell*, markdown, docbook, pdf, word list, thesaurus]
vcs:
  description: Version control systems
  keywords: [git, version control, subversion, mercurial, cvs, commit*]
video:
  description: Playing, recording and editing video and television
  keywords: [video*, dvd*, tv, movie*, subtitle*, mpeg]
web:
  description: Web browsers, web applications and site generators
  keywords: [web, browser*, website*, html, blog*, wiki*]
x11:
  description: The X Window System, window managers and desktop themes
  keywords: [x11, window manager, desktop, theme*, xorg, wayland]
