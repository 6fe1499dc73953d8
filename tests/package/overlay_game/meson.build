project('game', 'c')
executable('game', 'game.c', dependencies: [dependency('visor'), dependency('vulkan')])
